"""Rules that read a text without a model. Offsets are code points, end exclusive."""
