"""Splits, figures, calibration and the gate."""
