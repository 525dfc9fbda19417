"""Readers of current-clamp recordings: bytes in, traces in mV and pA out."""
