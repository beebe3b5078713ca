"""Lemmas and synonyms from a compact table of WordNet 3.0, so that nothing is downloaded."""
