"""Importing a panel's ratings."""

from pathlib import Path

import polars as pl

from data.ratings import checks
from data.ratings.checks import KEY
from data.ratings.layouts import MATRIX, Hints, read_answers
from data.ratings.matrices import refuse_turned
from data.schemes import Scheme, build_scheme
from data.tables.reading import Problem, refuse, worded
from petilla.contents.ratings import load_scheme, save_scheme
from petilla.imports.record import ImportRecord, Plan, resolve_cells, study_or_blank, summary
from petilla.names import listed
from petilla.studies import revisions
from queries.statements import Call

_NOT_ASKED = "which is not asked when {on_feature} is '{closed_by}'"


def _combined(declared: Scheme | None, stored: Scheme | None) -> Scheme | None:
    """The declared scheme, followed by the study's features that it does not mention."""
    if declared is None or stored is None:
        return declared or stored
    names = {feature.name for feature in declared.features}
    others = [feature for feature in stored.features if feature.name not in names]
    return build_scheme(dict(declared) | {"features": [*declared.features, *others]}, "The scheme, with the study's,")


def _check(
    name: str,
    answers: pl.DataFrame,
    stored: pl.DataFrame,
    scheme: Scheme,
    problems: list[Problem],
    replace: bool,
) -> pl.DataFrame:
    """Refuse the file if it or the study would be inconsistent. Return the study's answers that it closes."""
    remedies = []
    if twice := checks.conflicts(answers):
        problems += twice
        remedies.append("If these are repeated readings, import them with --rounds.")
    given = answers.drop_nulls("category")
    kept = stored.join(given, on=KEY, how="anti").with_columns(row=pl.lit(None, pl.Int64))
    unasked = checks.not_asked(pl.concat([given, kept.select(given.columns)]), scheme)
    problems += worded(unasked.drop_nulls("row"), f"{checks.GIVES}, {_NOT_ASKED}")
    closed = unasked.filter(pl.col("row").is_null())
    if not replace:
        changed = given.join(stored, on=KEY, suffix="_before").filter(pl.col("category") != pl.col("category_before"))
        differences = worded(changed, checks.GIVES + ", but the study has '{category_before}'")
        differences += worded(closed.with_columns(row="closed_in"), f"in the study, {checks.GIVES}, {_NOT_ASKED}")
        if differences and not twice:
            remedies.append(
                "To change the study's answers, import with --replace. The earlier ones stay in its history."
            )
        problems += differences
    refuse(name, problems, "\n".join(remedies))
    return closed


def _finished(answers: pl.DataFrame, raters: pl.Series) -> pl.DataFrame:
    """Whether each rater answered something about every cell that anyone rated in the first round."""
    first = answers.filter(round=1)
    done = first.group_by("rater").agg(is_included=pl.col("cell").n_unique() == first["cell"].n_unique())
    return raters.to_frame().join(done, on="rater", how="left").fill_null(False)


def plan_ratings(
    path: Path,
    name: str,
    content: bytes,
    declared: Scheme | None = None,
    hints: Hints | None = None,
    *,
    finished_only: bool = False,
    replace: bool = False,
) -> Plan:
    """Check the ratings file `name` against the study at `path`, and work out what it adds."""
    hints = hints or Hints()
    with study_or_blank(path) as study:
        revision, stored_scheme = revisions(study).get("ratings", 0), load_scheme(study)
        scheme = _combined(declared, stored_scheme)
        answers, layout, ignored, included, counted, is_simulated = read_answers(name, content, scheme, hints)
        cells = resolve_cells(study, answers["cell"].drop_nulls().unique(maintain_order=True))
        stored, stored_cells = study.read("ratings.every_answer"), study.read("cells.all")["cell"]
        stored_raters = study.read("ratings.raters")

    if layout == MATRIX:
        # Raters and cells may both be numbered, so numbers prove nothing.
        is_unrelated = set(cells.values()).isdisjoint(stored_cells)
        suspects = {cell for cell in stored_cells if not cell.isdigit()} if is_unrelated else set()
        refuse_turned(name, answers["rater"].unique(maintain_order=True).to_list(), suspects)
    answers = checks.without_missing(answers, hints.missing)
    if scheme is None or scheme.name is None:
        scheme = checks.infer_scheme(name, answers, scheme)
    answers, problems = checks.conform(answers, scheme)
    spelled = {rater.casefold(): rater for rater in stored_raters["rater"]}
    answers = answers.with_columns(
        pl.col("cell").replace({given: cell for given, cell in cells.items() if given != cell}),
        pl.col("rater").replace({rater: spelled.get(rater.casefold(), rater) for rater in answers["rater"].unique()}),
    )
    closed = _check(name, answers, stored, scheme, problems, replace)

    given = (
        answers.drop_nulls("category")
        .sort(pl.col("comment").is_null(), "row")
        .unique(KEY, keep="first", maintain_order=True)
    )
    compared = given.join(stored, on=KEY, how="left", suffix="_before", maintain_order="left")
    is_new = pl.col("category").ne_missing(pl.col("category_before")) | (
        pl.col("comment").is_not_null() & pl.col("comment").ne_missing(pl.col("comment_before"))
    )
    new = compared.filter(is_new).select(*KEY, "category", "comment")
    cleared = closed.select(*KEY, category=pl.lit(None, pl.String), comment=pl.lit(None, pl.String))
    raters = answers["rater"].unique(maintain_order=True)
    inclusion = (
        raters.to_frame()
        .join(stored_raters, on="rater", how="left")
        .select("rater", pl.col("is_included").fill_null(True))
    )
    wanted = _finished(pl.concat([given.select(KEY), stored.select(KEY)]), raters) if finished_only else inclusion
    if included and not finished_only:
        said = {rater.casefold(): is_included for rater, is_included in included.items()}
        wanted = pl.DataFrame(
            [(r, said.get(r.casefold(), was)) for r, was in inclusion.rows()], inclusion.schema, orient="row"
        )
    switched = wanted.join(inclusion, on=["rater", "is_included"], how="anti")

    record, writes = ImportRecord("ratings", name, is_simulated=is_simulated), []
    if scheme != stored_scheme:
        writes += save_scheme(scheme, record.id)
    if not set(raters) <= set(stored_raters["rater"]):
        writes.append(Call("ratings.add_raters", rows=raters.to_frame(), import_id=record.id))
    if switched.height:
        writes.append(Call("ratings.set_included", rows=switched))
    if new.height:
        writes.append(Call("ratings.add_rounds", rows=new.select("round"), counted=counted))
        writes.append(Call("ratings.add_answers", rows=pl.concat([new, cleared]), import_id=record.id))
    if writes or not set(cells.values()) <= set(stored_cells):
        writes = [Call("ratings.expect_revision", revision=revision), record.register(cells), *writes]

    doubtful = ", ".join(f"'{category}'" for category in checks.doubtful_categories(scheme))
    facts = summary(
        layout=layout,
        scheme=scheme.name or "inferred",
        cells=len(set(cells.values())),
        raters=len(raters),
        rater_names=listed(raters),
        included_raters=wanted["is_included"].sum(),
        raters_not_included=listed(wanted.filter(~pl.col("is_included"))["rater"]),
        rounds=given["round"].n_unique(),
        ratings=given.height,
        new_ratings=new.height,
        ratings_cleared=cleared.height or None,
        columns_not_read=listed(ignored),
        check=doubtful
        and f"Counted as answers: {doubtful}. To have them blank, import afresh and name them as missing.",
    )
    categories = [(f"categories of {feature.name}", listed(feature.category_names)) for feature in scheme.features]
    facts = pl.concat([facts, pl.DataFrame(categories, facts.schema, orient="row")])
    return Plan(path, writes, facts, given.sort("row").select(*KEY, "category", "comment"))
