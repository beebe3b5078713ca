"""The model that Heed ships with, and the recipe that makes it."""
