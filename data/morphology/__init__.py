"""Readers of reconstructions: bytes in, a repaired `Tracing` out."""
