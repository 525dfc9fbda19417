"""Whether raters appear under their own ids outside the organisers' pages."""

from petilla.studies import settings
from queries.errors import StudyError
from queries.pseudonyms import PseudonymousStudy
from queries.statements import Call
from queries.study import Study

_SETTING = "shows_rater_ids"


class _Browsed(Study):
    def write(self, *calls: Call) -> None:
        raise StudyError("A viewer cannot change the study.")


class _BrowsedPseudonymously(_Browsed, PseudonymousStudy):
    pass


def shows_ids(study: Study) -> bool:
    return settings(study).get(_SETTING) == "true"


def show_ids(study: Study, are_shown: bool) -> None:
    study.write(Call("study.set", name=_SETTING, value=str(are_shown).lower()))


def as_shown(study: Study) -> Study:
    """The study for an export or a report: under pseudonyms, unless the organiser has chosen otherwise."""
    return Study(study.path) if shows_ids(study) else PseudonymousStudy(study.path)


def as_viewed(study: Study) -> Study:
    """As `as_shown`, and every write is refused."""
    return _Browsed(study.path) if shows_ids(study) else _BrowsedPseudonymously(study.path)
