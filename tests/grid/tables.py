"""Real tables for comparing with Weka."""

import numpy as np
import polars as pl

from analytics.morphometrics.measure import measure
from analytics.tree import Tree
from data.morphology.swc import read_swc
from data.sources import Sources
from tests.grid.weka import Table

FAMILIES = ["Lamp5", "Pvalb", "Sst", "Vip"]


def patchseq(real_data, kind, cells=None):
    """Scala et al.'s interneurons, `ephys` or `morph`, with their gaps and with the targeted layer as a category."""
    folder = real_data / "patchseq"
    measures = pl.read_csv(folder / f"m1_patchseq_{kind}_features.csv", infer_schema_length=None)
    measures = measures.select("cell id", pl.selectors.numeric())
    about = pl.read_csv(folder / "m1_patchseq_meta_data.csv", separator="\t", infer_schema=False)
    about = about.select("Cell", family="RNA family", layer="Targeted layer").filter(pl.col("family").is_in(FAMILIES))
    joined = measures.join(about, left_on="cell id", right_on="Cell").sort("cell id")
    joined = joined[np.random.default_rng(0).permutation(len(joined))[:cells]]
    layers = joined["layer"].rank("dense") - 1
    values = joined.select(*measures.columns[1:], layers).cast(pl.Float64).to_numpy()
    levels = np.array([0] * (values.shape[1] - 1) + [layers.max() + 1])
    return Table(values, np.searchsorted(FAMILIES, joined["family"].to_list()), levels)


def gardener(real_data):
    """The 104 reconstructed gardener cells: morphometrics filled with zeros as in the paper, and the F5 majority."""
    folder = real_data / "gardener"
    votes = pl.read_csv(folder / "annotations.csv", infer_schema=False).filter(
        pl.col("annotator").cast(int) <= 42, pl.col("F5") != "None"
    )
    majority = votes.group_by("neuron").agg(pl.col("F5").mode().min())
    about = pl.read_csv(folder / "metadata.csv", separator=";", infer_schema=False).join(majority, on="neuron")
    type_of = dict(about.select("neuromorpho.name", "F5").rows())
    files = sorted(
        Sources([folder / "reconstructions.zip"], [".swc"], max_file_bytes=2**27), key=lambda file: file.cell
    )
    values = np.array([measure(Tree(*read_swc(file.content)[:4]))["morphometrics"] for file in files])
    labels = np.unique([type_of[file.cell] for file in files], return_inverse=True)[1]
    return Table(np.nan_to_num(values), labels, np.zeros(values.shape[1], int))
