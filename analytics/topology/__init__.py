"""Persistence of reconstructions, distances between cells, and nearest neighbours."""
