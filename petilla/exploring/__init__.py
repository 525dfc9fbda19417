"""The questions that a page answers at once, from stored measurements and runs."""
