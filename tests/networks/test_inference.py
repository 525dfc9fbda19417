import itertools
import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from analytics.errors import AnalysisError
from analytics.networks import schools
from analytics.networks.inference import posteriors
from analytics.networks.network import Network
from analytics.networks.variables import Variables
from analytics.ratings import Feature

SIZES = np.array([2, 3, 2, 4, 3])
STATES = list(itertools.product(*map(range, SIZES)))


def random_network(seed, cells=25):
    rng = np.random.default_rng(seed)
    rank = rng.permutation(len(SIZES))
    parents = [[p for p in range(len(SIZES)) if rank[p] < rank[c] and rng.random() < 0.5] for c in range(len(SIZES))]
    return Network.fit(parents, rng.integers(0, SIZES, (cells, len(SIZES))), SIZES)


def enumerated(network):
    def probability(state):
        families = enumerate(zip(network.tables, network.parents, strict=True))
        return math.prod(table[tuple(state[n] for n in (*above, child))] for child, (table, above) in families)

    return np.array([probability(state) for state in STATES])


def test_tables_are_shares_of_cells_and_even_where_there_were_none():
    network = Network.fit([[], [0]], np.array([[0, 0], [0, 0], [0, 1], [1, 1]]), np.array([3, 2]))
    assert network.tables[0].tolist() == [0.75, 0.25, 0]
    assert network.tables[1] == pytest.approx(np.array([[2 / 3, 1 / 3], [0, 1], [0.5, 0.5]]))


@pytest.mark.parametrize("seed", range(40))
def test_posteriors_equal_brute_force_enumeration(seed):
    network, rng = random_network(seed, cells=12), np.random.default_rng(seed)
    evidence = {int(n): int(rng.integers(SIZES[n])) for n in rng.permutation(5)[: seed % 5]}
    joint = enumerated(network) * [all(state[n] == seen for n, seen in evidence.items()) for state in STATES]
    probability, found = posteriors(network, evidence)
    assert probability == pytest.approx(joint.sum())
    assert (found is None) == (joint.sum() == 0)
    for feature, posterior in enumerate(found or []):
        assert posterior == pytest.approx(np.bincount(np.array(STATES)[:, feature], joint) / joint.sum())


def test_impossible_evidence_in_another_part_of_a_disconnected_graph():
    network = Network.fit([[], [], [1]], np.array([[0, 0, 0], [1, 1, 1]]), np.array([2, 2, 2]))
    assert posteriors(network, {1: 0, 2: 1}) == (0.0, None)


def test_hellinger_distances_follow_their_definition_also_when_sampled(monkeypatch):
    networks = [random_network(seed) for seed in range(4)]
    roots = np.sqrt([enumerated(network) for network in networks])
    expected = np.linalg.norm(roots[:, None] - roots, axis=2) / math.sqrt(2)
    assert schools.hellinger_distances(networks, SIZES, seed=0) == pytest.approx(expected)
    monkeypatch.setattr(schools, "MAX_STATES", 20_000)
    padded = [Network((*n.parents, ()), (*n.counts, np.ones(200, dtype=int))) for n in networks]
    assert schools.hellinger_distances(padded, np.append(SIZES, 200), seed=0) == pytest.approx(expected, abs=0.02)


def test_planted_schools_are_found_and_numbered_by_size():
    from sklearn.metrics import silhouette_samples

    rng, planted = np.random.default_rng(0), [3, 1, 2, 1, 3, 1, 2, 1, 2]
    teachers = {school: random_network(school) for school in planted}
    pupils = [Network.fit(teachers[n].parents, teachers[n].draw(500, rng), SIZES) for n in planted]
    distances = schools.hellinger_distances(pupils, SIZES, seed=0)
    found = schools.find_schools(distances)
    assert found.school.tolist() == planted
    assert found.silhouette == pytest.approx(silhouette_samples(distances, planted, metric="precomputed"))


def test_raters_who_are_alike_or_few_form_one_school():
    assert schools.find_schools(schools.hellinger_distances([random_network(0)] * 4, SIZES, 0)).school.max() == 1
    assert schools.find_schools(np.zeros((1, 1))).school.tolist() == [1]
    with pytest.raises(AnalysisError, match="cannot form 3 schools"):
        schools.find_schools(np.zeros((2, 2)), 3)


def test_exports_keep_the_distribution_under_awkward_names(tmp_path):
    from pgmpy.readwrite import BIFReader, XDSLReader

    from analytics.networks.export import identifiers, to_bif, to_xdsl

    features = ["cell type", "cell-type", "1st <look>", "table", "größe"]
    variables = Variables.of(
        [Feature(f, ("a, b", "a; b", "2", "?")[:n], False, {}) for f, n in zip(features, SIZES, strict=True)]
    )
    network, ids = random_network(5), identifiers(features)
    xdsl = to_xdsl(network, variables)
    (tmp_path / "n.xdsl").write_text(xdsl, encoding="utf-8")
    for reader in (BIFReader(string=to_bif(network, variables)), XDSLReader(tmp_path / "n.xdsl")):
        model = reader.get_model()
        for state, expected in list(zip(STATES, enumerated(network), strict=True))[::7]:
            named = {ids[n]: identifiers(variables.states[n])[value] for n, value in enumerate(state)}
            found = math.prod(cpd.get_value(**{v: named[v] for v in cpd.variables}) for cpd in model.get_cpds())
            assert found == pytest.approx(expected)
    declared = []
    for node in ElementTree.fromstring(xdsl).iter("cpt"):
        assert re.fullmatch(r"[A-Za-z]\w*", node.get("id"), re.ASCII)
        assert set(node.findtext("parents", "").split()) <= set(declared)
        declared.append(node.get("id"))
    assert xdsl == to_xdsl(network, variables)


def test_exported_names_keep_what_tells_them_apart():
    from analytics.networks.export import identifiers

    names = ["PV+", "PV-", "<5", ">5", "type α", "horse-tail", "-1"]
    assert identifiers(names) == ["PV_plus", "PV_minus", "under_5", "over_5", "type__alpha", "horse_tail", "x__minus1"]
