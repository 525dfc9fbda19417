"""Checking a file's answers against a scheme, and inferring a scheme where none is declared."""

import polars as pl

from data.errors import InputError
from data.schemes import MOST_CATEGORIES, Category, Feature, Scheme
from data.spelling import natural_key, spelling_key
from data.tables.reading import Problem, worded

KEY = ["cell", "rater", "feature", "round"]
GIVES = "rater {rater} gives cell {cell} '{category}' for {feature}"

_NO_ANSWER = {"na", "n/a", "#n/a", "nan", "null"}
_FORMULA_ERRORS = ("#n/a", "#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!")
_DOUBTFUL = _NO_ANSWER | {"?", "??", "-", "--", "–", "—", ".", "n.a.", "n.d.", "-99", "-999"}


def _spellings(answers: pl.DataFrame) -> dict[str, list[str]]:
    """Each feature's answers as the file spells them, commonest first."""
    counts = answers.drop_nulls(["feature", "category"]).group_by("feature", "category").len()
    spelled: dict[str, list[str]] = {
        feature: [] for feature in answers["feature"].drop_nulls().unique(maintain_order=True)
    }
    for feature, category, _ in counts.sort("len", "category", descending=[True, False]).iter_rows():
        spelled[feature].append(category)
    return spelled


def without_missing(answers: pl.DataFrame, missing: tuple[str, ...]) -> pl.DataFrame:
    """`answers` with a spreadsheet's error values, and the values that the user calls missing, made blank."""
    is_missing = pl.col("category").str.to_lowercase().is_in([*_FORMULA_ERRORS, *map(str.lower, missing)])
    return answers.with_columns(category=pl.when(~is_missing).then("category"))


def doubtful_categories(scheme: Scheme) -> list[str]:
    """Inferred categories that people also write for no answer. Beside a plus, a minus is an answer."""
    found = {
        category: None
        for feature in (() if scheme.name else scheme.features)
        for category in feature.category_names
        if category.lower() in _DOUBTFUL and "+" not in feature.category_names
    }
    return list(found)


def infer_scheme(name: str, answers: pl.DataFrame, earlier: Scheme | None) -> Scheme:
    """The scheme that holds the file's answers and those of `earlier`. Categories are in natural order."""
    known = {spelling_key(feature.name): feature for feature in (earlier.features if earlier else ())}
    for feature, given in _spellings(answers).items():
        before = known.get(spelling_key(feature))
        categories: dict[str, str] = {}
        for category in [*(before.category_names if before else ()), *given]:
            categories.setdefault(spelling_key(category), category)
        words = {key for key in categories if natural_key(key)[0]}
        # Among numbers, NA is a missing number. Among words it may be a category.
        if words <= _NO_ANSWER and len(words) < len(categories):
            categories = {key: category for key, category in categories.items() if key not in words}
        if len(categories) > MOST_CATEGORIES:
            raise InputError(
                f"{name}: {feature} has {len(categories):,} different answers; the limit is {MOST_CATEGORIES}. "
                "If it is not a rating, leave its column out with --ignore, or name it with --cell or --rater."
            )
        if categories:
            ordered = [Category(name=category) for category in sorted(categories.values(), key=natural_key)]
            known[spelling_key(feature)] = Feature(name=before.name if before else feature, categories=ordered)
    if not known:
        raise InputError(f"{name} holds no answers.")
    return Scheme(features=list(known.values()))


def conform(answers: pl.DataFrame, scheme: Scheme) -> tuple[pl.DataFrame, list[Problem]]:
    """`answers` in the scheme's spelling, with a null category for a blank or not asked, and what does not fit."""
    features = {spelling_key(feature.name): feature for feature in scheme.features}
    blank = _NO_ANSWER | {spelling_key(scheme.not_asked or "na")}
    names, verdicts = {}, []
    for spelled, given in _spellings(answers).items():
        feature = features.get(spelling_key(spelled))
        names[spelled] = feature.name if feature else spelled
        categories = {spelling_key(name): name for name in feature.category_names} if feature else {}
        for value in given:
            category, fault = categories.get(spelling_key(value)), None
            if feature is None:
                fault = f"the scheme has no feature '{spelled}'; it has {', '.join(f.name for f in scheme.features)}"
            elif category is None and spelling_key(value) not in blank:
                fault = f"'{value}' is not a category of {feature.name}; it has {', '.join(feature.category_names)}"
            verdicts.append((spelled, value, category, fault))
    lookup = pl.DataFrame(verdicts, dict.fromkeys(["feature", "category", "proper", "fault"], pl.String), orient="row")
    answers = answers.join(lookup, on=["feature", "category"], how="left", maintain_order="left")
    answers = answers.with_columns(pl.col("round").cast(pl.Float64, strict=False))

    is_answer, number = pl.col("category").is_not_null(), pl.col("round")
    first_fault = pl.coalesce(
        *(pl.when(is_answer, pl.col(key).is_null()).then(pl.lit(f"an answer has no {key}")) for key in KEY[:3]),
        pl.when(is_answer, ~(number.is_between(1, 10**6) & (number % 1 == 0)).fill_null(False)).then(
            pl.lit("the round must be a whole number from 1")
        ),
        "fault",
    )
    answers = answers.with_columns(fault=first_fault)
    problems = answers.drop_nulls("fault").select("row", "fault").rows()
    sound = answers.filter(pl.col("fault").is_null()).select(
        "row",
        "cell",
        "rater",
        pl.col("feature").replace(names),
        number.cast(pl.Int32, strict=False),
        "comment",
        category="proper",
    )
    return sound.drop_nulls(KEY), problems


def conflicts(answers: pl.DataFrame) -> list[Problem]:
    """Rows that answer differently from the first row under their key."""
    repeated = answers.drop_nulls("category").filter(pl.struct(KEY).is_duplicated()).sort("row")
    first = repeated.with_columns(first_row=pl.first("row").over(KEY), first=pl.first("category").over(KEY))
    return worded(first.filter(pl.col("category") != pl.col("first")), GIVES + ", but '{first}' in row {first_row}")


def not_asked(answers: pl.DataFrame, scheme: Scheme) -> pl.DataFrame:
    """The answers to questions that another answer closes, with `on_feature`, `closed_by` and `closed_in` its row.

    A blank closes nothing: the rater may not have come to it yet.
    """
    reading = ["cell", "rater", "round"]
    given = answers.drop_nulls("category")
    closings = given.clear().select(*reading, on_feature="feature", closed_by="category", closed_in="row")
    closed: dict[str, pl.DataFrame] = {}
    found = [given.clear().join(closings, on=reading)]
    for feature in scheme.asking_order():
        causes = [closings]
        for on_feature, opening in feature.asked_if.items():
            other = given.filter(~pl.col("category").is_in(opening), feature=on_feature)
            causes += [
                closed[on_feature],
                other.select(*reading, on_feature="feature", closed_by="category", closed_in="row"),
            ]
        closed[feature.name] = pl.concat(causes).unique(reading, keep="first", maintain_order=True)
        if feature.asked_if:
            found.append(given.filter(feature=feature.name).join(closed[feature.name], on=reading))
    return pl.concat(found)
