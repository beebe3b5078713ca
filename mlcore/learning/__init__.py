"""One retraining, from labels to a version and a report."""
