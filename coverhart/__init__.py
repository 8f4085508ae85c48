"""Derive, audit and typeset the formulas of nearest-neighbour classification theory."""
