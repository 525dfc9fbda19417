"""Learning the gardener panel's 42 graphs, and answering a change of evidence, against pgmpy."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from analytics.networks.inference import posteriors
from analytics.networks.network import Network, parents_of
from analytics.networks.search import Sample, learn
from analytics.networks.variables import Variables
from benchmarks.harness import Comparison, best_of, peer, petilla, real_data
from petilla.contents.ratings import load_ratings
from petilla.studies import open_study


def compare() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        study, given = Path(folder, "gardener.duckdb"), Path(folder, "panel.json")
        annotations = real_data() / "gardener" / "annotations.csv"
        petilla("import", "ratings", study, annotations, "--scheme", "gardener", "--finished-only")
        ratings = load_ratings(open_study(study))
        variables = Variables.of(ratings.features)
        panel = [variables.complete_rows(codes) for codes in ratings.codes.swapaxes(0, 1)]
        graphs = [parents_of(learn(Sample.of(variables, rows), "greedy")[0]) for rows in panel]
        raters = [{"rows": rows.tolist(), "parents": parents} for rows, parents in zip(panel, graphs, strict=True)]
        given.write_text(json.dumps({"sizes": variables.sizes.tolist(), "raters": raters}))
        theirs = peer("networks", given)

    for search, target in (("greedy", 20), ("exact", None)):
        seconds = best_of(lambda search=search: [learn(Sample.of(variables, rows), search) for rows in panel])
        yield Comparison(
            f"42 graphs, {search} search", "pgmpy hill climbing, K2 corrected", seconds, theirs["learn"], target
        )

    networks = [Network.fit(parents, rows, variables.sizes) for rows, parents in zip(panel, graphs, strict=True)]
    seconds = best_of(lambda: [posteriors(network, {5: 0}) for network in networks])
    yield Comparison("All posteriors of 42 networks", "pgmpy variable elimination", seconds, theirs["infer"])
