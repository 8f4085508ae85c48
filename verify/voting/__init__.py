"""The vote of a query's nearest neighbours, from a list of labels or a table."""

from verify.voting.ballot import vote
from verify.voting.labels import split_labels
from verify.voting.neighbours import Neighbour
from verify.voting.outcome import Vote

__all__ = ["Neighbour", "Vote", "split_labels", "vote"]
