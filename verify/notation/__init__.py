"""The notation, in both directions.

Reading: `tokens` -> `nesting` -> `definitions` (let) -> `spelling` -> `clauses` -> `grammar` -> `expressions` ->
`formula`. Writing: `printing`, and `breaking` for long formulas.
"""
