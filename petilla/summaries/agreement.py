"""An agreement run in words and pictures."""

import math
from typing import TYPE_CHECKING, Any

import polars as pl

from data.citations import DEFELIPE
from data.plurals import counted
from petilla.names import listed
from petilla.runs import Run

if TYPE_CHECKING:
    from petilla.charts.figure import Figure

COLUMNS = ("feature", "category", "statistic", "value", "low", "high", "p_value")
MOST_FIGURED = 3
_SAME = 1e-9


def table(run: Run) -> pl.DataFrame:
    return run.table("agreement_coefficients").select(COLUMNS)


def part(run: Run, name: str, feature: str) -> pl.DataFrame:
    """One feature's rows of one of the run's tables."""
    return run.table(f"{run.analysis}_{name}").filter(pl.col("feature") == feature).drop("feature")


def features_by_interest(run: Run) -> list[str]:
    """The features, those with most categories first."""
    sizes = run.table("agreement_coefficients").group_by("feature", maintain_order=True).len()
    return sizes.sort("len", descending=True, maintain_order=True)["feature"].to_list()


def with_interval(row: dict[str, Any]) -> str:
    doubt = "" if row["is_reliable"] else ", which is unreliable"
    return f"{row['value']:.2f}, 95% interval {row['low']:.2f} to {row['high']:.2f}{doubt}"


def finding(run: Run) -> str:
    rows = run.table("agreement_coefficients").filter(pl.col("category").is_null(), statistic="fleiss_pi")
    known = rows.drop_nulls("value").sort("value", maintain_order=True).to_dicts()
    if not known:
        return f"Agreement beyond chance is undefined. {rows['note'][0]}"
    worst, best = known[0], known[-1]
    if len(known) == 1:
        opening = f"On {best['feature']}, Fleiss' pi is {with_interval(best)}."
    elif math.isclose(worst["value"], best["value"], abs_tol=_SAME):
        opening = f"Fleiss' pi is {best['value']:.2f} on each of {listed(row['feature'] for row in known)}."
    else:
        opening = (
            f"The panel agrees most on {best['feature']} (Fleiss' pi {with_interval(best)}) "
            f"and least on {worst['feature']} ({with_interval(worst)})."
        )
    feature = features_by_interest(run)[0]
    return " ".join(filter(None, [opening, terms_finding(run, feature), confusion_finding(run, feature), _apart(run)]))


def scope(run: Run, feature: str) -> str:
    """The question, and how much data its figures rest on."""
    question = run.study.read("ratings.features").filter(pl.col("name") == feature, pl.col("question") != feature)
    size = part(run, "features", feature).row(0, named=True)
    return (
        f"{''.join(question['question'])} {counted(size['ratings'], 'rating')} by {counted(size['raters'], 'rater')}; "
        f"{counted(size['compared_cells'], 'cell')} with two or more."
    ).strip()


def terms_finding(run: Run, feature: str) -> str:
    ranked = part(run, "coefficients", feature).filter(statistic="pi_one_vs_rest").drop_nulls("value").sort("value")
    if ranked.height < 3 or math.isclose(ranked["value"][0], ranked["value"][-1], abs_tol=_SAME):
        return ""
    worst, best = (
        f"“{row['category']}” ({row['value']:.2f}{'' if row['is_reliable'] else ', on few cells'})"
        for row in ranked[[0, -1]].to_dicts()
    )
    return f"Of the terms of {feature}, {best} is used most alike and {worst} least."


def confusion_finding(run: Run, feature: str) -> str:
    best = part(run, "proposals", feature).filter(kind="pair", place=1).to_dicts()
    return "".join(
        f"Of all pairs, merging {row['merged']} would help most, raising pi by {row['gain']:.3f} "
        f"({row['low']:.3f} to {row['high']:.3f})."
        for row in best
    )


def _apart(run: Run) -> str:
    judged = run.table("agreement_raters").drop_nulls("pi_without")
    if judged.is_empty():
        return ""
    outliers = judged.filter("is_outlier")
    if outliers.is_empty():
        return "No rater stands apart."
    ranked = outliers.group_by("rater").agg("feature", pl.sum("pi_change")).sort("pi_change", "rater", descending=True)
    named = [f"{rater} ({listed(features, 6)})" for rater, features, _ in ranked.rows()]
    return f"Raters who stand apart: {listed(named, 4)}."


def extremes(run: Run, feature: str) -> pl.DataFrame:
    """The sets of one, two and three raters without whom pi is highest, and lowest."""
    ranked = part(run, "left_out", feature).drop_nulls("fleiss_pi").sort("fleiss_pi", maintain_order=True)
    sizes = ranked.group_by("left_out")
    ends = [sizes.last().with_columns(extreme=pl.lit("highest")), sizes.first().with_columns(extreme=pl.lit("lowest"))]
    return pl.concat(ends).select("extreme", "left_out", pl.col("^rater_.$"), "fleiss_pi").sort("extreme", "left_out")


def disputed_cells(run: Run, feature: str) -> pl.DataFrame:
    """Lowest agreement first. Two raters who differ are no dispute where most cells have forty, so they come last."""
    raters = pl.col("raters")
    ranked = part(run, "disputes", feature).sort(
        2 * raters < raters.median(), "agreement", -raters, maintain_order=True
    )
    return ranked.filter(pl.col("agreement") < 1)


def caveats(coefficients: pl.DataFrame) -> list[str]:
    """Why values are undefined or intervals unreliable, a line per reason."""
    subject = pl.concat_str("feature", "category", separator=" ", ignore_nulls=True).unique(maintain_order=True)
    reasons = coefficients.drop_nulls("note").group_by("note", maintain_order=True).agg(subject)
    return [f"{listed(subjects, 8)}: {note}" for note, subjects in reasons.rows()]


def shortcuts(run: Run) -> list[str]:
    """Where the panel was too large for everything to be tried."""
    notes = []
    for row in run.study.read("agreement.sizes", run=run.run).iter_rows(named=True):
        if row["sampled_from"]:
            sets = "pairs and triples" if row["sampled_from"] == 2 else "triples"
            notes.append(f"{row['feature']}: {sets} of raters are too many to leave out in turn, so they were sampled.")
        if row["has_sampled_merges"]:
            notes.append(
                f"{row['feature']}: triples of categories are too many to merge in turn, so they were sampled."
            )
        if row["paired_raters"] < row["raters"]:
            notes.append(f"{row['feature']}: pairs are listed for the {row['paired_raters']:,} busiest raters.")
        if row["draws"] < 10_000 and not run.parameters["draws"]:
            notes.append(f"{row['feature']}: the panel is so large that the test used {row['draws']:,} experiments.")
    return notes


def methods(run: Run) -> str:
    from analytics.agreement.intervals import RESAMPLES

    sizes = run.table("agreement_features").select(pl.exclude("feature").max()).row(0, named=True)
    experiment = (
        "every answer was drawn anew from its feature's frequencies, following the scheme's conditions"
        if run.parameters["chance"] == "paper"
        else "a feature's answers were shuffled among the cells and raters for which it was asked"
    )
    weighted = "gwet_ac2" in run.table("agreement_coefficients")["statistic"]
    return " ".join(
        [
            f"Agreement among {counted(sizes['raters'], 'rater')} on {counted(sizes['cells'], 'cell')} was measured "
            "for each feature by observed agreement, Fleiss' pi, Krippendorff's alpha and Gwet's AC1, and for each "
            "category by observed agreement and pi. Cells with fewer than two ratings of a feature were left out.",
            *(["Ordered features also have ordinal alpha, and AC2 with quadratic weights."] if weighted else []),
            f"The 95% intervals are bias-corrected and accelerated, from {RESAMPLES:,} resamples of the cells.",
            f"One-sided p-values come from {sizes['draws']:,} random experiments in which {experiment}.",
            "Pi was recomputed with one, two and three raters left out, and with pairs and triples of categories "
            "merged. Pairs of raters were compared by Cohen's kappa, PABA kappa, and kappa over its maximum.",
            *shortcuts(run),
        ]
    )


def citations(run: Run) -> list[str]:
    return [
        DEFELIPE,
        "Fleiss JL (1971) Measuring nominal scale agreement among many raters. Psychological Bulletin 76:378–382.",
        "Cohen J (1960) A coefficient of agreement for nominal scales. Educational and Psychological Measurement "
        "20:37–46.",
        "Byrt T, Bishop J, Carlin JB (1993) Bias, prevalence and kappa. Journal of Clinical Epidemiology 46:423–429.",
        "Krippendorff K (2004) Content Analysis: An Introduction to Its Methodology, 2nd edition. Sage.",
        "Gwet KL (2008) Computing inter-rater reliability and its variance in the presence of high agreement. British "
        "Journal of Mathematical and Statistical Psychology 61:29–48.",
        "Efron B (1987) Better bootstrap confidence intervals. Journal of the American Statistical Association "
        "82:171–185.",
    ]


def figures(run: Run) -> list["Figure"]:
    from petilla.charts import agreement, raters

    found = [agreement.features(run)]
    for feature in features_by_interest(run)[:MOST_FIGURED]:
        if part(run, "confusion", feature).height > 4:
            found += [agreement.terms(run, feature), agreement.confusion(run, feature)]
    return [figure for figure in (*found, raters.influence(run)) if figure.data.height]
