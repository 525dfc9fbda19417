"""Whether a reconstruction can be trusted, and how it is set upright."""
