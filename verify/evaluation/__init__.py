"""From a formula as it was read to one in which everything that can be computed has been."""
