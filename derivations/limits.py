"""How large an input may be. Each limit is listed in docs/limits.md."""

from dataclasses import dataclass

from derivations.errors import InputError


@dataclass(frozen=True)
class Limit:
    what: str
    most: int

    def enforce(self, size: float, refusal: type[InputError] = InputError) -> None:
        """Where another method may still answer, the refusal is OutOfReach."""
        if size > self.most:
            raise refusal(f"{self.what} is past the limit of {self.most:,}")


FORMULA_LENGTH = Limit("the number of characters in a formula", 200_000)
NESTING = Limit("the nesting of a formula", 60)
NUMBER_DIGITS = Limit("the number of digits in a number", 4_000)
EXPONENT = Limit("an exponent", 10_000)
TERMS = Limit("the number of terms in a sum or product", 10_000)
NEIGHBOURS = Limit("k", 1_001)
MAJORANT_NEIGHBOURS = Limit("k in a majorant, or in a range of the Bayes risk", 301)
EXACT_NEIGHBOURS = Limit("k in an exact finite-sample risk", 401)
STRETCHES = Limit("the number of breakpoints in an exact finite-sample risk", 160)
VOTE_WORK = Limit("M times k cubed, in a search with more than three classes", 2_000_000)
CLASSES = Limit("the number of classes", 10_000)
SAMPLES = Limit("n", 10**9)
SIMULATED_SAMPLES = Limit("n in a simulation", 10**7)
SIMULATED_NEIGHBOURS = Limit("k in a simulation", 10**5)
SIMULATED_VALUES = Limit("n times the dimension or the number of classes in a simulation", 5 * 10**7)
SIMULATION_WORK = Limit("the number of steps spent on reaching a standard error", 10**12)
WORKERS = Limit("the number of workers", 256)
DIGITS = Limit("the number of digits asked for", 2_000)
EXPANSION = Limit("the order of an expansion", 200)
PIECES = Limit("the number of pieces in a problem", 1_000)
DEGREE = Limit("the degree of a density", 200)
DIMENSION = Limit("the dimension", 1_024)
FILE_BYTES = Limit("the size of a file in bytes", 50_000_000)
MACRO_EXPANSIONS = Limit("the number of macro expansions in one formula", 2_000)
DOCUMENT_EXPANSIONS = Limit("the number of macro expansions in a document, beyond one for each character,", 100_000)
INCLUDE_DEPTH = Limit("the depth of included files", 30)
TABLE_ROWS = Limit("the number of rows in a generated table", 500)
