"""True values of nodes: a float64 stability test, with interval arithmetic where it fails."""
