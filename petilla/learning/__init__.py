"""The steps of classification and prediction runs."""
