"""Importing a table of cells: their attributes, and the other names under which their files arrive."""

from pathlib import Path

import polars as pl

from data.spelling import heading_key
from data.tables.cells import read_cell_table
from data.tables.reading import refuse
from petilla.contents.measuring import remeasure
from petilla.imports.record import ImportRecord, Plan, resolve_cells, study_or_blank, summary
from petilla.names import listed
from queries.statements import Call, append
from queries.study import Study

# Two names are joined only if at most one of them has data of each of these kinds.
_ONE_PER_CELL = ("ratings", "morphologies", "recordings", "images")


def _aliases(study: Study, name: str, names: pl.DataFrame, import_id: str) -> tuple[list[Call], int]:
    """The writes that add the new aliases, and move what arrived under them to their cells; and how many move."""
    known = dict(study.read("cells.aliases").iter_rows())
    pairs = (
        names.drop_nulls().filter(pl.col("alias") != pl.col("cell")).unique("alias", keep="first", maintain_order=True)
    )
    arrived_as, cells = resolve_cells(study, pairs["alias"]), set(study.read("cells.all")["cell"])
    holdings = set(study.read("cells.mentioned").iter_rows())
    new, moved, problems = [], [], []
    for row, cell, alias in pairs.iter_rows():
        if alias in known:
            if known[alias] != cell:
                problems.append((row, f"the alias '{alias}' already names cell {known[alias]} in the study"))
            continue
        new.append((alias, cell, import_id))
        if (other := arrived_as[alias]) in cells and other != cell:
            moved.append((other, cell))
            for kind in _ONE_PER_CELL:
                if {(other, kind), (cell, kind)} <= holdings:
                    problems.append((row, f"cell {cell} and its alias '{alias}' each have {kind} of their own"))
    refuse(name, problems)
    writes = []
    if moved:
        renamed = pl.DataFrame(moved, ["alias", "cell"], orient="row")
        writes += [
            Call("cells.rename", table=table, aliases=renamed) for table in study.read("cells.input_tables").to_series()
        ]
        writes.append(Call("cells.drop_renamed", aliases=renamed))
    if new:
        writes.append(append("cell_aliases", pl.DataFrame(new, ["alias", "cell", "import_id"], orient="row")))
    return writes, len(moved)


def plan_cells(
    path: Path,
    name: str,
    content: bytes,
    id_column: str | None = None,
    alias: str | None = None,
    sheet: str | None = None,
) -> Plan:
    """Check a cell table against the study at `path`. A changed value replaces the study's; a blank does not."""
    table = read_cell_table(name, content, id_column, alias, sheet)
    record = ImportRecord("cells", name, is_simulated=table.is_simulated)
    with study_or_blank(path) as study:
        cells = resolve_cells(study, table.names["cell"])
        writes, moved = _aliases(study, name, table.names.with_columns(pl.col("cell").replace(cells)), record.id)
        stored, known = study.read("cells.attributes"), set(study.read("cells.all")["cell"])

    headings = table.attributes["name"].unique(maintain_order=True)
    spelled = {heading_key(heading): heading for heading in stored["name"].unique() if heading not in headings}
    attributes = table.attributes.select(
        pl.col("cell").replace(cells),
        pl.col("name").replace({heading: spelled.pop(heading_key(heading), heading) for heading in headings}),
        "value",
    )
    new = attributes.join(stored, on=["cell", "name", "value"], how="anti", maintain_order="left")
    for (attribute,), rows in new.group_by("name", maintain_order=True):
        writes.append(Call("cells.set_attribute", name=attribute, rows=rows, import_id=record.id))
    new_cells = set(cells.values()) - known
    if writes or new_cells:
        writes.insert(0, record.register(cells))
    facts = summary(
        id_column=table.id_column,
        cells=len(cells),
        new_cells=len(new_cells),
        attributes=listed(headings),
        new_values=new.height,
        values_replaced=new.join(stored, on=["cell", "name"], how="semi").height or None,
        aliases=table.names["alias"].count() or None,
        cells_joined_by_alias=moved or None,
    )
    return Plan(path, writes, facts, attributes, remeasure)
