"""Electrical properties of a cell, from its responses to current steps. Units are ms, mV and pA throughout."""
