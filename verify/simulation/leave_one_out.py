"""The conditional method in two or more dimensions.

Of n + 1 independent points, each is a query for the training set made of the other n. So one draw and one posterior
serve a point in both roles. The labels of the query and of its neighbours are averaged out.
"""

from dataclasses import dataclass

import numpy as np

from verify.simulation.arrays import Floats, fitting, spans
from verify.simulation.neighbours import Search
from verify.simulation.population import Population
from verify.simulation.runner import Trial
from verify.simulation.votes import Vote, count_votes, draw_labels, rare_set_effect


@dataclass(frozen=True)
class LeaveOneOut:
    population: Population
    search: Search
    vote: Vote

    @property
    def queries(self) -> int:
        return self.search.queries + 1

    def trial(self) -> Trial:
        n, vote = self.search.n, self.vote
        vote_work = vote.averaging_work if vote.averages_labels else 15 * vote.classes
        work = (n + 1) * self.population.work + self.queries * (self.search.work + vote_work + 4 * vote.k)
        width = max(self.search.dimension / 2, vote.classes, len(self.population.components))
        values = max((n + 1) * width, self.queries * vote.k)
        return Trial("conditional", self.risks, values, work, max(rare_set_effect(n, vote.k), 1 / self.queries))

    def risks(self, rng: np.random.Generator, sets: int) -> Floats:
        size, vote = self.search.n + 1, self.vote
        points = self.population.draw(rng, sets * size)
        posteriors = self.population.posteriors(points)
        found = self.search.nearest(points.reshape(-1, sets, size), self.queries)
        if vote.averages_labels:
            parts = (found[rows].T for rows in spans(len(found), fitting(vote.outcomes)))
            charges = np.hstack([vote.expected_charges([posteriors.take(j, axis=1) for j in part]) for part in parts])
        else:
            charges = vote.charges(count_votes(draw_labels(rng, posteriors).take(found), vote.classes))
        truths = posteriors.reshape(-1, sets, size)[:, :, : self.queries]
        risks: Floats = np.einsum("csq,csq->s", truths, charges.reshape(truths.shape)) / self.queries
        return risks
