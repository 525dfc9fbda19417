"""Files of ratings."""
