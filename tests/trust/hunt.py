"""python -m tests.trust.hunt COUNT [SEED]: compare that many generated claims with the oracle."""

import sys
from collections import Counter

from tests.trust.comparison import answers, fault, verdict_of
from tests.trust.generator import generated


def hunt(count, seed=0):
    """Prints each fault, each claim that was left open, and the tally. Returns the number of faults."""
    tally = Counter(faults=0)
    for claim, answer in answers(generated(count, seed), seconds=10):
        tally[verdict := verdict_of(answer)] += 1
        wrong = fault(claim, answer)
        tally["faults"] += bool(wrong)
        if wrong or verdict == "undecided":
            settings = {name: value for name, value in claim.settings.items() if value}
            remark = wrong or getattr(answer, "reason", answer)
            print(f"{'FAULT' if wrong else 'open'}: {claim.formula}  {settings}\n    {remark}", flush=True)
    print(", ".join(f"{number} {name}" for name, number in tally.most_common()))
    return tally["faults"]


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(__doc__)
    sys.exit(bool(hunt(*map(int, sys.argv[1:]))))
