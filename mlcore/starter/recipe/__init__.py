"""How a starter is built. Nothing here is imported to serve."""
