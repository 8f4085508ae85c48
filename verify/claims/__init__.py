"""From a claim to its result.

`judging` reads the formula, `scoping` finds where it holds, and `explaining` adds the evidence: a witness, the
three routes, a correction, tightness. `files` reads claims files, and `kinds` computes what is not a formula.
"""
