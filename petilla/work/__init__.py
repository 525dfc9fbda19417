"""How long work is run: in the background, over processes or on a cluster, with its progress."""
