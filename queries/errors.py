"""How the study file refuses an operation."""


class StudyError(Exception):
    """The study cannot be opened, read or written. The message is for the user."""


class BusyError(StudyError):
    """Another process has the file, or its holder did not answer: worth trying again."""
