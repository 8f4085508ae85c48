"""From text to verdict: notation, claims, the three routes of evidence, and reports."""
