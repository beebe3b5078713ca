"""The forum paper's augmentation: four operations, two sources of synonyms, and a search."""
