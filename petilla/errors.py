"""The errors that are shown to users as one message, with no traceback."""

from analytics.errors import AnalysisError
from data.errors import InputError
from queries.errors import StudyError

REFUSALS = (AnalysisError, InputError, StudyError, OSError)
