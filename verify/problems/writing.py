"""A distribution with finitely many atoms, as a problem file."""

from collections.abc import Sequence
from fractions import Fraction


def problem_file(atoms: Sequence[tuple[Fraction, Sequence[Fraction]]]) -> str:
    """The atoms, each a weight and posteriors, stand at 0, 1, 2, ... on the line."""
    classes = []
    for i in range(len(atoms[0][1])):
        joint = [weight * posteriors[i] for weight, posteriors in atoms]
        prior = sum(joint)
        masses = [mass / prior for mass in joint] if prior else [Fraction(1)]
        pieces = ", ".join(f'{{ at = {at}, mass = "{mass}" }}' for at, mass in enumerate(masses) if mass)
        classes.append(f'[[class]]\nprior = "{prior}"\ndensity = [{pieces}]\n')
    return "\n".join(classes)
