"""Bayesian networks of how each rater's answers hang together."""
