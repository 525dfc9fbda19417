"""Works that both the data and several analyses cite."""

DEFELIPE = (
    "DeFelipe J et al. (2013) New insights into the classification and nomenclature of cortical GABAergic "
    "interneurons. Nature Reviews Neuroscience 14:202–216."
)
