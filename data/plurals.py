"""A number with its noun, for messages."""


def counted(number: int, noun: str) -> str:
    """'1 cell', '1,200 cells'."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
