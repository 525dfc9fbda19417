"""Supervised classification: targets, folds, models and scores."""

ENSEMBLE = "ensemble"
