"""How an analysis refuses its data."""


class AnalysisError(ValueError):
    """The data do not allow the analysis. The message says why, in the user's terms."""
