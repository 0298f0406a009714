"""The programs: the basic rolls, logic conflicts, Repair, and each model's special program.

A program is one plain roll, unless a module in this folder `offers` deeds of its own for it.
"""

import pkgutil
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import TypeAlias

from mechatron.play.deed import Deed
from mechatron.play.stage import Actor

Listing: TypeAlias = Callable[[Actor, Deed], Iterable[Deed]]  # given the unit, and the program's plain roll to vary

_LISTINGS: dict[str, Listing] = {}


def offers(program: str) -> Callable[[Listing], Listing]:
    """Mark a function as the one that lists the deeds of a program, in place of its plain roll."""
    return lambda listing: _LISTINGS.setdefault(program, listing)


@cache
def listings() -> dict[str, Listing]:
    """Return the functions that the modules of this folder have marked with `offers`, by program."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return _LISTINGS
