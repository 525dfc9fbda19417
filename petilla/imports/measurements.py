"""Importing anyone's feature table as a source of measurements, joined to the study by cell."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from analytics.units import mixed_units
from data.errors import InputError
from data.plurals import counted
from data.spelling import heading_key
from data.tables.features import FeatureTable, Hints, one_row_per_cell, read_feature_table
from petilla.contents.measurements import sources, store
from petilla.contents.measuring import traced_sources
from petilla.imports.record import ImportRecord, Plan, resolve_cells, study_or_blank, summary
from petilla.names import listed
from queries.statements import Call
from queries.study import Study

_PLACEHOLDERS = (-999, -9999, -99999)


class _Merged(NamedTuple):
    """A table laid over what its source holds: the writes, and how many values are new or replaced."""

    writes: list[Call]
    new: int
    replaced: int


def _source_name(study: Study, source: str) -> str:
    """The name as the study spells it, if a table may have it."""
    source = source.strip()
    if not source or "," in source:
        raise InputError("Give --source a name without commas, such as ephys.")
    taken = [*traced_sources(), *study.read("feature_tables.taken_names")["name"]]
    if source.casefold() in map(str.casefold, taken):
        raise InputError(f"'{source}' names measures that Petilla computes. Choose another --source.")
    return next((known for known in sources(study) if known.casefold() == source.casefold()), source)


def _merge(study: Study, name: str, source: str, table: FeatureTable, import_id: str) -> _Merged:
    """The table decides the values of its cells in its columns. The source's other cells and columns stay."""
    catalogue, held = (study.read(f"measurements.{part}", source=source) for part in ("catalogue", "vectors"))
    known, headings = catalogue["measure"].to_list(), set(table.measures["measure"])
    places = {measure: place for place, measure in enumerate(known)}
    respelled = {heading_key(measure): place for measure, place in places.items() if measure not in headings}
    columns: list[int] = []
    added: list[tuple[str, str | None, str, int]] = []
    for measure, unit in table.measures.iter_rows():
        place = places[measure] if measure in places else respelled.pop(heading_key(measure), None)
        if place is None:
            place = len(known) + len(added)
            added.append((measure, unit, f"A column of {name}.", place + 1))
        elif unit and (other := catalogue["unit"][place]) and other != unit:
            raise InputError(f"{name} gives '{measure}' in {unit}, but the source {source} has it in {other}.")
        columns.append(place)

    before = np.full((table.ids.height, len(known) + len(added)), np.nan)
    held = table.ids.with_row_index().join(held, on="cell")
    if held.height:
        before[held["index"], : len(known)] = held["vector"].list.to_array(len(known)).to_numpy()
    after = before.copy()
    after[:, columns] = table.values
    differs = (after != before) & ~(np.isnan(after) & np.isnan(before))
    changed = differs.any(axis=1)
    schema = {"measure": pl.String, "unit": pl.String, "definition": pl.String, "position": pl.Int32}
    rows = pl.DataFrame(added, schema, orient="row")
    writes = [Call("feature_tables.add_measures", source=source, known=len(known), added=rows)]
    if changed.any():
        cells = table.ids["cell"].filter(changed).to_list()
        writes.append(store(source, cells, after[changed], [import_id] * len(cells)))
    replaced = int((differs & ~np.isnan(before)).sum())
    return _Merged(writes if added or changed.any() else [], int(differs.sum()) - replaced, replaced)


def _loosely(cell: str) -> str:
    """The same for ids that a spreadsheet or a file name may have changed: 007, 7.0 and 7.swc."""
    return heading_key(re.sub(r"(?<!\d)0+(?=\d)", "", re.sub(r"(?i)(\.CNG)?\.(swc|asc|h5|abf|nwb|0+)$", "", cell)))


def _unmatched(cells: list[str], partners: list[str]) -> tuple[list[str], list[str]]:
    """The table's cells that the study lacks, each with any near miss, and the study's cells that the table lacks."""
    in_table, in_study = set(cells), set(partners)
    without_row = [cell for cell in partners if cell not in in_table]
    alike = {_loosely(cell): f" (perhaps {cell})" for cell in without_row}
    strangers = [cell + alike.get(_loosely(cell), "") for cell in cells if partners and cell not in in_study]
    return strangers, without_row


def _warnings(table: FeatureTable) -> list[tuple[str, str]]:
    """Words that were read as no value, and values that were imported as given but look wrong."""
    found = []
    for (measure,), rows in table.remarks.group_by("column", maintain_order=True):
        remarks = listed((f"'{text}' (row {row})" for row, text in rows.select("row", "text").iter_rows()), 10)
        found.append(("read as no value", f"'{measure}' holds {remarks}"))
    for measure, values in zip(table.measures["measure"], table.values.T, strict=True):
        if (code := np.fmin.reduce(values)) in _PLACEHOLDERS:
            found.append(("placeholder", f"'{measure}' holds {code:g}; if that is no value, add --missing={code:g}"))
        elif mixed := mixed_units(values):
            sizes = f"about {mixed.odd:.3g} in {counted(len(mixed.rows), 'cell')} and {mixed.usual:.3g} in the rest"
            cells = listed(table.ids["cell"].gather(mixed.rows), 10)
            found.append(("mixed units", f"'{measure}' is {sizes}, as if by a factor of 1,000: {cells}"))
    return found


def plan_measurements(
    path: Path,
    name: str,
    content: bytes,
    source: str,
    hints: Hints | None = None,
    *,
    most_listed: int | None = None,
) -> Plan:
    """Check a feature table against the study at `path`. The summary lists all unmatched cells, or `most_listed`.

    A row with no partner becomes a new cell, so that imports may come in any order.
    Columns of labels become attributes of the cells that have none by that name.
    """
    table = read_feature_table(name, content, hints or Hints())
    record = ImportRecord("measurements", name, is_simulated=table.is_simulated)
    with study_or_blank(path) as study:
        source, cells = _source_name(study, source), resolve_cells(study, table.ids["cell"])
        table = one_row_per_cell(name, table, cells)
        merged = _merge(study, name, source, table, record.id)
        partners = study.read("feature_tables.partners", source=source)["cell"].to_list()
        stored, known = study.read("cells.attributes"), set(study.read("cells.all")["cell"])

    labels = table.attributes.join(stored, on=["cell", "name"], how="left", suffix="_stored", maintain_order="left")
    writes = merged.writes + [
        Call("cells.set_attribute", name=attribute, rows=rows, import_id=record.id)
        for (attribute,), rows in labels.filter(pl.col("value_stored").is_null()).group_by("name", maintain_order=True)
    ]
    is_empty = np.isnan(table.values)
    blank = table.ids["cell"].filter(is_empty.all(axis=1)).to_list()
    notes = set(blank) - known - set(labels["cell"])  # A line of text under the table is no cell.
    cells = {given: cell for given, cell in cells.items() if cell not in notes}
    ids = [cell for cell in table.ids["cell"] if cell not in notes]
    strangers, without_row = _unmatched(ids, partners)

    def in_words(names: list[str]) -> str | None:
        return f"{len(names):,}: {listed(names, most_listed or len(names))}" if names else None

    facts = summary(
        source=source,
        id_column=table.id_column,
        cells=len(ids),
        measures=table.measures.height,
        new_values=merged.new,
        values_replaced=merged.replaced or None,
        values_missing=is_empty.sum() - len(notes) * table.measures.height or None,
        cells_matched=len(ids) - len(strangers) if partners else None,
        rows_with_no_partner_in_the_study=in_words(strangers),
        cells_with_no_partner_in_the_table=in_words(without_row),
        rows_with_no_values=in_words(blank),
        columns_kept_as_attributes=listed(labels["name"].unique(maintain_order=True)),
        attributes_left_as_in_the_study=labels.filter(pl.col("value") != pl.col("value_stored")).height or None,
    )
    facts = pl.concat([facts, pl.DataFrame(_warnings(table), facts.schema, orient="row")])
    preview = pl.DataFrame(table.values[:, :20], table.measures["measure"][:20].to_list(), orient="row").fill_nan(None)
    preview.insert_column(0, table.ids["cell"].alias(table.id_column))
    return Plan(path, [record.register(cells), *writes] if writes or set(ids) - known else [], facts, preview)
