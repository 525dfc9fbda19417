"""A network as BIF, or as the XDSL that GeNIe opens."""

import re
import unicodedata
from collections.abc import Sequence
from xml.etree import ElementTree

from pgmpy.factors.discrete import TabularCPD
from pgmpy.models import DiscreteBayesianNetwork
from pgmpy.readwrite import BIFWriter, XDSLWriter

from analytics.networks.layout import positions
from analytics.networks.network import Network
from analytics.networks.variables import Variables

BIF_KEYWORDS = ("network", "variable", "probability", "property", "type", "discrete", "default", "table")
SIGNS = {"+": "_plus", "-": "_minus", "−": "_minus", "<": "under_", ">": "over_"}


def to_bif(network: Network, variables: Variables) -> str:
    return str(BIFWriter(to_pgmpy(network, variables)))


def to_xdsl(network: Network, variables: Variables) -> str:
    """Nodes get their full names and the page's layout, in place of pgmpy's random heap."""
    root = XDSLWriter(to_pgmpy(network, variables), network_id="Petilla", num_samples="10000").root
    ids, places = identifiers(variables.features), positions(len(variables.features))
    for node in root.iter("node"):
        feature = ids.index(node.get("id"))
        x, y = ((1.2 + places[feature] * (1, -1)) * max(200, 25 * len(ids))).astype(int)
        node.find("name").text = variables.features[feature]
        node.find("position").text = f"{x} {y} {x + 72} {y + 48}"
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"


def to_pgmpy(network: Network, variables: Variables) -> DiscreteBayesianNetwork:
    """Parents come before their children, which XDSL requires."""
    ids = identifiers(variables.features)
    model = DiscreteBayesianNetwork()
    model.name = "Petilla"
    model.add_nodes_from([ids[feature] for feature in network.order])
    model.add_edges_from([(ids[parent], ids[child]) for parent, child in network.arcs])
    for child, (parents, table) in enumerate(zip(network.parents, network.tables, strict=True)):
        cpd = TabularCPD(
            ids[child],
            table.shape[-1],
            table.reshape(-1, table.shape[-1]).T,
            evidence=[ids[parent] for parent in parents],
            evidence_card=table.shape[:-1],
            state_names={ids[feature]: identifiers(variables.states[feature]) for feature in (child, *parents)},
        )
        model.add_cpds(cpd)
    return model


def identifiers(names: Sequence[str]) -> list[str]:
    """Distinct names that both formats accept: a letter, then letters, digits and underscores."""
    taken: list[str] = []
    for name in names:
        unaccented = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
        plain = re.sub(r"[^A-Za-z0-9]", _spelled_out, unaccented)
        if not plain[:1].isalpha() or plain in BIF_KEYWORDS:
            plain = f"x_{plain}"
        while plain.lower() in map(str.lower, taken):
            plain += "_"
        taken.append(plain)
    return taken


def _spelled_out(found: re.Match[str]) -> str:
    """What stands for a character, so that PV+ and PV-, or α and β, can still be told apart."""
    character = found[0]
    if character.isalnum():
        return f"_{unicodedata.name(character, 'letter').replace('-', ' ').split()[-1].lower()}"
    is_hyphen = character == "-" and found.start() > 0 and found.string[found.end() : found.end() + 1].isalnum()
    return "_" if is_hyphen else SIGNS.get(character, "_")
