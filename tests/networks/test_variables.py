import numpy as np
import pytest

from analytics.networks.variables import Variables
from analytics.ratings import Feature

BIRDS = Variables.of(
    [
        Feature("seen", ("yes", "no"), False, {}),
        Feature("kind", ("gull", "crow", "Missing"), False, {"seen": ("yes",)}),
        Feature("age", ("young", "old"), False, {"kind": ("gull",)}),
        Feature("sky", ("clear", "grey"), False, {}),
    ]
)


def test_only_conditional_questions_can_be_missing():
    assert BIRDS.states == (
        ("yes", "no"),
        ("gull", "crow", "Missing", "Missing (not asked)"),
        ("young", "old", "Missing"),
        ("clear", "grey"),
    )


def test_an_opening_question_is_no_child_of_those_that_it_unlocks():
    assert BIRDS.allowed_parents().tolist() == [0b1000, 0b1101, 0b1011, 0b0111]


def test_a_blank_is_not_taken_for_a_question_that_was_not_asked():
    codes = np.array([[1, -1, -1, 0], [0, 1, -1, 1], [0, 0, -1, 1], [0, 0, 1, -1], [-1, -1, -1, -1]])
    assert BIRDS.complete_rows(codes).tolist() == [[1, 3, 2, 0], [0, 1, 2, 1]]


@pytest.mark.parametrize(
    ("evidence", "reason"),
    [
        ({0: 1, 2: 0}, "age is not asked with that answer to seen."),
        ({1: 3, 2: 0}, "age is not asked with that answer to kind."),
        ({1: 0, 2: 2}, "age is always asked with those other answers."),
        ({0: 0, 2: 2}, None),
        ({}, None),
    ],
)
def test_evidence_that_the_scheme_rules_out(evidence, reason):
    assert BIRDS.contradiction(evidence) == reason
