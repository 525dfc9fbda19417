"""Measures of a reconstruction: `catalogue` says what they are, and `measure` computes them."""
