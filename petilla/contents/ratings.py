"""A study's rating scheme and answers."""

import polars as pl

from analytics.errors import AnalysisError
from analytics.ratings import Answers, Feature, Ratings
from data.schemes import Scheme
from petilla.studies import settings
from queries.statements import Call
from queries.study import Study, in_one_opening


@in_one_opening
def load_scheme(study: Study) -> Scheme | None:
    """The study's scheme, or None before it has one."""
    features = study.read("ratings.features").to_dicts()
    if not features:
        return None
    for feature in features:
        asked_if = feature["asked_if"] = {}
        for condition in feature.pop("conditions") or []:
            asked_if.setdefault(condition["on_feature"], []).append(condition["category"])
    stored = settings(study)
    return Scheme.model_validate(
        {"name": stored.get("scheme"), "not_asked": stored.get("not_asked"), "features": features}
    )


def save_scheme(scheme: Scheme, import_id: str | None = None) -> list[Call]:
    """The writes that make `scheme` the study's. They are refused if it lacks a category that raters have given."""
    features = [
        (feature.name, position, feature.question, feature.ordered, feature.comment_column)
        for position, feature in enumerate(scheme.features, 1)
    ]
    categories = [
        (feature.name, category.name, position, category.definition)
        for feature in scheme.features
        for position, category in enumerate(feature.categories, 1)
    ]
    return [
        Call(
            "ratings.set_scheme",
            import_id=import_id,
            new_features=pl.DataFrame(
                features, ["feature", "position", "question", "is_ordered", "comment_column"], orient="row"
            ),
            new_categories=pl.DataFrame(categories, ["feature", "category", "position", "definition"], orient="row"),
            new_conditions=scheme.conditions(),
        ),
        Call("study.set", name="scheme", value=scheme.name),
        Call("study.set", name="not_asked", value=scheme.not_asked),
    ]


def load_features(study: Study) -> tuple[Feature, ...]:
    """The scheme's questions in order, and none before the study has a scheme."""
    scheme = load_scheme(study)
    return tuple(
        Feature(
            feature.name,
            feature.category_names,
            feature.ordered,
            {name: tuple(categories) for name, categories in feature.asked_if.items()},
        )
        for feature in (scheme.features if scheme else ())
    )


def _positions(column: str, names: tuple[str, ...]) -> pl.Expr:
    return pl.col(column).cast(pl.Enum(names)).to_physical().cast(pl.Int32)


@in_one_opening
def load_ratings(study: Study) -> Ratings:
    """The included raters' answers, over the cells and raters that have any, each in natural order."""
    given = study.read("ratings.included")
    if given.is_empty():
        raise AnalysisError("The study has no ratings by included raters. Import ratings, or run a panel.")
    cells, raters = (
        tuple(study.read(query).join(given, on=column, how="semi", maintain_order="left")[column])
        for query, column in (("cells.all", "cell"), ("ratings.raters", "rater"))
    )
    features = load_features(study)
    answers = []
    for feature in features:
        coded = given.filter(feature=feature.name).select(
            _positions("cell", cells), _positions("rater", raters), _positions("category", feature.categories)
        )
        answers.append(Answers(*(column.to_numpy(writable=True) for column in coded.sort("cell", "rater"))))
    return Ratings(cells, raters, features, tuple(answers))
