"""Brings a file of posts or past decisions in, in constant memory."""
