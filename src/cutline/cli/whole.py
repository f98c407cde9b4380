"""Options that take a whole number."""

from collections.abc import Sequence

from cyclopts import CoercionError, Parameter, Token, convert


def _whole(_: object, tokens: Sequence[Token]) -> int:
    """Cyclopts alone would round 2.5 to 2."""
    whole: int = convert(int, tokens)
    if not convert(float, tokens).is_integer():
        raise CoercionError(token=tokens[0], target_type=int)
    return whole


WHOLE = Parameter(converter=_whole)
