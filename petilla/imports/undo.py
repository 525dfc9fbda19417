"""Undoing an import: its rows go, and the values and files that it replaced come back."""

from petilla.contents.measuring import remeasure, traced_sources
from petilla.contents.tracings import flag_duplicates
from petilla.names import match
from queries.statements import Call
from queries.study import Study

# The kinds of input that undoing each kind of import may change, as patterns. Any other changes them all.
_TOUCHES = {
    "ratings": "^(ratings|scheme)$",
    "cells": "^attributes",
    "images": "^images$",
    "morphologies": "^(morphologies|attributes|measurements|sources)",
    "recordings": "^(recordings|measurements|sources)",
    "measurements": "^(attributes|measurements|sources)",
}


def undo_import(study: Study, import_id: str) -> None:
    kinds = dict(study.read("imports.all").select("import_id", "kind").iter_rows())
    import_id = match(import_id, kinds, "import")
    tables, aliased = study.read("imports.tables"), study.read("imports.aliased", import_id=import_id)
    renamed = tables.filter("has_cell")["name"].to_list() if aliased.height else []
    study.write(
        Call("imports.check_undo", import_id=import_id),
        *(Call("imports.unalias", table=table, aliased=aliased) for table in renamed),
        *(Call("imports.delete_rows", table=table, import_id=import_id) for table in tables["name"]),
        Call("imports.restore_vectors", import_id=import_id),
        Call("imports.restore_files"),
        Call("imports.tidy", traced_sources=traced_sources()),
        Call(
            "imports.revise", inputs="" if aliased.height else _TOUCHES.get(kinds[import_id], "") + "|^cells$|^raters$"
        ),
    )
    remeasure(study)
    flag_duplicates(study)
