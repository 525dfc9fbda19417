"""The ten classifiers and two variable selections of DeFelipe et al. (2013), with Weka's defaults."""

MODELS = ("nb", "nbdis", "rbfn", "smo", "ib1", "ib3", "jrip", "j48", "rforest", "rtree")
SELECTIONS = ("none", "gain-ratio", "cfs")
