"""Exact tools that know nothing of classification: numbers, roots, signs, sequences and integrals."""
