"""Blind panels that are run in the dashboard: their rounds, each rater's queue, and their progress."""
