"""The kinds of classifier that can learn a reason."""
