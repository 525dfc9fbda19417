"""pgmpy's times for the panel in the given JSON file. The last feature has no parents, and is the evidence."""

import json
import math
import sys
import time
from pathlib import Path

import pandas as pd
from pgmpy.causal_discovery import ExpertKnowledge, HillClimbSearch
from pgmpy.inference import VariableElimination
from pgmpy.models import DiscreteBayesianNetwork
from pgmpy.parameter_estimator import DiscreteMLE
from pgmpy.structure_score import K2


class CorrectedK2(K2):
    """Takes back the ln Γ(r) that pgmpy adds for each configuration of parents that was never seen."""

    def _local_score(self, variable: str, parents: tuple[str, ...]) -> float:
        seen = len(set(zip(*(self.data[parent].to_numpy() for parent in parents), strict=True))) or 1
        unseen = math.prod(len(self.state_names[parent]) for parent in parents) - seen
        return super()._local_score(variable, parents) - unseen * math.lgamma(len(self.state_names[variable]))


panel = json.loads(Path(sys.argv[1]).read_text())
states = {f"F{n}": list(range(size)) for n, size in enumerate(panel["sizes"], 1)}
*others, gate = names = list(states)
seconds = {"learn": 0.0, "infer": 0.0}
for rater in panel["raters"]:
    rows = pd.DataFrame(rater["rows"], columns=names)
    start = time.perf_counter()
    HillClimbSearch(
        CorrectedK2(rows, state_names=states),
        expert_knowledge=ExpertKnowledge(forbidden_edges=[(name, gate) for name in others]),
        return_type="dag",
        show_progress=False,
    ).fit(rows)
    seconds["learn"] += time.perf_counter() - start

    model = DiscreteBayesianNetwork()
    model.add_nodes_from(names)
    model.add_edges_from([(names[p], names[child]) for child, above in enumerate(rater["parents"]) for p in above])
    model.fit(rows, estimator=DiscreteMLE(state_names=states))
    inference = VariableElimination(model)
    start = time.perf_counter()
    inference.query(others, {gate: 0}, joint=False, show_progress=False)
    seconds["infer"] += time.perf_counter() - start
print(json.dumps(seconds))
