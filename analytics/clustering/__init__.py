"""Groups of cells, found from their ratings or their measurements without using any label."""
