"""Heed's models and text processing. No Django and no Celery: usable from a notebook."""
