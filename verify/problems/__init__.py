"""Problem files. The built-in problems are such files too."""

from verify.problems.reading import at_one_point, built_in_names, load_problem, problem_from_table
from verify.problems.writing import problem_file

__all__ = ["at_one_point", "built_in_names", "load_problem", "problem_file", "problem_from_table"]
