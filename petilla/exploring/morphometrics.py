"""Measures across types of cell: one measure's values, the measures that separate two types, and mean profiles."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.errors import AnalysisError
from analytics.morphometrics.catalogue import BY_NAME, MEASURES
from analytics.morphometrics.profiles import mean_density, mean_sholl
from analytics.morphometrics.ranking import distinct, rank_measures
from petilla.contents import measurements
from petilla.contents.labels import load_labels, targets
from petilla.contents.measurements import load_measurements, sources
from petilla.contents.tracings import duplicate_groups
from queries.study import Study

ALL_CELLS = "all cells"
BEST, CANDIDATES = 15, 500


class ByType(NamedTuple):
    """One measure. `values` has `cell, type, value`; `summary` a row per type; `about` its row of the catalogue."""

    about: dict[str, str]
    values: pl.DataFrame
    summary: pl.DataFrame
    categories: tuple[str, ...]
    undefined: int
    unlabelled: int


class Separation(NamedTuple):
    """`ranking` has every measure. `best` are its first rows, without those that repeat a better one.

    `sizes` counts the cells compared, which leaves out the `copies` of other cells' tracings.
    """

    types: tuple[str, str]
    ranking: pl.DataFrame
    best: pl.DataFrame
    categories: tuple[str, ...]
    sizes: tuple[int, int]
    copies: int


def groups(study: Study) -> list[str]:
    """The sources and named sets worth comparing, the morphometrics first."""
    return sorted(measurements.comparable_choices(study), key=lambda name: name != "morphometrics")


def typings(study: Study) -> list[str]:
    """The features and attributes that sort cells into types, the feature with the most categories first."""
    return list(dict.fromkeys([*study.read("morphometrics.finest_feature")["feature"], *targets(study)]))


def catalogue(study: Study, group: str) -> pl.DataFrame:
    """The `source, measure, unit, definition` of a source or set, and when a measure is `undefined`."""
    rows = measurements.catalogue(study, [group]).drop("position")
    reasons = pl.col("measure").replace_strict({name: known.undefined for name, known in BY_NAME.items()}, default="")
    undefined = pl.when(pl.col("source").is_in(list(MEASURES))).then(reasons).otherwise(pl.lit(""))
    return rows.with_columns(pl.col("unit", "definition").fill_null(""), undefined=undefined)


def typed_cells(study: Study, source: str, target: str | None) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """The `cell` and `type` of the cells that a source has measured, and all the target's categories."""
    measured = study.read("morphometrics.measured_cells", source=source)
    if target is None:
        return measured.with_columns(type=pl.lit(ALL_CELLS)), (ALL_CELLS,)
    labels = load_labels(study, target)
    cells = measured.join(labels.frame.rename({"label": "type"}), on="cell", maintain_order="left")
    if cells.is_empty():
        raise AnalysisError(f"None of the cells with measures of {source} has a label for {target}.")
    return cells, labels.categories


def type_sizes(study: Study, source: str, target: str | None) -> dict[str, int]:
    """How many measured cells each type has, the largest first."""
    counts = typed_cells(study, source, target)[0]["type"].value_counts()
    return dict(counts.sort("count", "type", descending=[True, False]).iter_rows())


def by_type(study: Study, group: str, measure: str, target: str | None, types: tuple[str, ...] = ()) -> ByType:
    """A measure's values by type, for all types or only `types`. The summary runs from the highest median down."""
    about = catalogue(study, group).filter(measure=measure).row(0, named=True)
    cells, categories = typed_cells(study, about["source"], target)
    unlabelled = 0 if types else sources(study)[about["source"]] - cells.height
    cells = cells.filter(pl.col("type").is_in(types or categories))
    values = cells.join(
        study.read("measurements.of_measure", source=about["source"], measure=measure), on="cell", maintain_order="left"
    )
    value = pl.col("value")
    summary = values.group_by("type").agg(
        cells=pl.len(),
        median=value.median(),
        lower_quartile=value.quantile(0.25, "linear"),
        upper_quartile=value.quantile(0.75, "linear"),
        mean=value.mean(),
        sd=value.std(),
        least=value.min(),
        greatest=value.max(),
    )
    summary = summary.sort("median", "type", descending=[True, False])
    return ByType(about, values, summary, categories, cells.height - values.height, unlabelled)


def separate(study: Study, group: str, target: str, types: tuple[str, str]) -> Separation:
    """Rank a group's measures by how well each separates two types."""
    labels, table = load_labels(study, target, types), load_measurements(study, [group])
    cells = labels.frame.filter(pl.col("cell").is_in(list(table.cells)))
    cells = cells.join(duplicate_groups(study), on="cell", how="left", maintain_order="left")
    kept = cells.filter(pl.coalesce("tracing_group", "cell").is_first_distinct().over("label"))
    label = pl.Series(table.cells).replace_strict(kept["cell"], kept["label"], default=None)
    first, second = (table.values[label.eq_missing(name).to_numpy()] for name in types)
    names = table.measures["measure"].to_list()
    ranking = rank_measures(names, first, second)
    column = {name: index for index, name in enumerate(names)}
    in_order = np.vstack([first, second])[:, [column[name] for name in ranking["measure"].head(CANDIDATES)]]
    ranking = ranking.join(table.measures.drop("source"), on="measure", maintain_order="left")
    best, sizes = ranking[distinct(in_order, BEST)], (len(first), len(second))
    return Separation(types, ranking, best, labels.categories, sizes, cells.height - kept.height)


def has_profiles(study: Study) -> bool:
    return set(MEASURES) <= set(sources(study))


def profiles(study: Study, target: str | None, part: str) -> tuple[pl.DataFrame, pl.DataFrame, tuple[str, ...]]:
    """Each type's mean Sholl curve and mean density map for one part of the cell, and the target's categories."""
    cells, categories = typed_cells(study, "morphometrics", target)

    def by_label(source: str, prefix: str) -> dict[str, NDArray[np.float64]]:
        rows = study.read("morphometrics.stretch", source=source, prefix=f"{part}_{prefix}").join(cells, on="cell")
        split = rows.sort("cell").partition_by("type", as_dict=True)
        return {name: np.array(split[name,]["stretch"].to_list()) for name in categories if (name,) in split}

    curves = by_label("morphometrics", "sholl_crossings_")
    if not curves:
        raise AnalysisError(f"None of these cells has {'any cable' if part == 'cell' else f'a traced {part}'}.")
    return mean_sholl(curves), mean_density(by_label("density", "density_y_")), categories
