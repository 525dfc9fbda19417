"""How a reader refuses a file."""


class InputError(ValueError):
    """A file cannot be used. The message names the file, the place and the remedy."""
