from pages.components import session
from petilla.contents.labels import targets
from petilla.contents.ratings import load_scheme
from petilla.studies import open_study


def test_each_function_has_its_own_entry_which_follows_the_study(cli, tmp_path, written, monkeypatch):
    path = tmp_path / "s.duckdb"
    cli.table("import", "ratings", path, written("r.csv", "cell,A,B\n1,x,x\n2,x,y\n3,y,y\n"))
    monkeypatch.setattr(session, "study", lambda: open_study(path))
    scheme = session.cached(load_scheme)
    assert session.cached(targets) == ["type"]
    cli.table("import", "cells", path, written("c.csv", "cell,layer\n1,IV\n2,IV\n3,V\n"))
    assert session.cached(targets) == ["type", "layer"]
    assert session.cached(load_scheme) is scheme
