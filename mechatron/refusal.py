"""The one exception that users are meant to see."""

from collections.abc import Callable
from typing import ParamSpec

P = ParamSpec("P")


class Refusal(ValueError):
    """Input or an action that the rules or the limits do not allow. Its text is fit to show as it is."""


def allows(check: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> bool:
    """Return whether a check passes with these arguments, for a caller that has no use for the reason."""
    try:
        check(*args, **kwargs)
    except Refusal:
        return False
    return True
