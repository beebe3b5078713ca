#!/usr/bin/env python
"""Heed's commands, and Django's own."""

import sys

from moderation.cli import run_django

if __name__ == "__main__":
    run_django(sys.argv)
