"""Exact mathematics of the nearest-neighbour rule. Nothing here reads or writes anything."""
