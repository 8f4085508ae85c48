"""The two ways in which a request can fail without anything being wrong with coverhart."""


class InputError(ValueError):
    """The input is malformed or past a limit. The message names the place and the cause."""


class OutOfReach(InputError):
    """The request makes sense, but the method at hand cannot answer it. The message offers what can."""
