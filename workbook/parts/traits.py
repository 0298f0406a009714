"""Traits that hold the game's own values, and refuse a wrong one in the game's words."""

from numbers import Integral
from typing import Any

import traitlets
from traitlets.utils.bunch import Bunch

from mechatron import Pool, Refusal
from mechatron.rulebook import Dev
from mechatron.rulebook.names import find

EXAMPLE = Pool(4, 2, 1)  # for a widget that is given no pool


class WrongValue(Refusal, traitlets.TraitError):
    """A value that a trait does not take. The trait keeps the one that it had."""


class PoolTrait(traitlets.TraitType[Pool, Pool | str]):
    """A `Pool`, which can also be given in its notation, such as "5b 3p 2g"."""

    default_value = EXAMPLE

    def validate(self, widget: object, value: object) -> Pool:
        if isinstance(value, Pool):
            return value
        if not isinstance(value, str):
            raise WrongValue(f"Give a Pool, or its notation such as “5b 3p 2g”, not {value!r:.60}.")
        try:
            return Pool.parse(value)
        except Refusal as refusal:
            raise WrongValue(*refusal.args) from None

    def set(self, obj: Any, value: Pool | str) -> None:
        """Also announce the same dice from other sources. Such pools are equal, but they are drawn differently."""
        old = getattr(obj, str(self.name))
        super().set(obj, value)
        if isinstance(value, Pool) and value == old and value.sources != old.sources:
            obj.notify_change(Bunch(name=self.name, old=old, new=value, owner=obj, type="change"))


class CountTrait(traitlets.TraitType[int, int]):
    """A whole number from `least` to its `limit`."""

    def __init__(self, default: int | None = 0, *, limit: int, least: int = 0, allow_none: bool = False) -> None:
        super().__init__(default, allow_none=allow_none)
        self.least, self.limit = least, limit

    def validate(self, widget: object, value: object) -> int:
        if not isinstance(value, Integral) or isinstance(value, bool) or not self.least <= int(value) <= self.limit:
            name, span = str(self.name).replace("_", " ").capitalize(), f"{self.least} to the limit of {self.limit:,}"
            raise WrongValue(f"{name} must be a whole number from {span}, not {value!r:.60}.")
        return int(value)


class DevTrait(traitlets.TraitType[Dev, str]):
    """One of the four Development Levels, which can also be given by its name, in any case."""

    default_value = Dev.ENERGY

    def validate(self, widget: object, value: object) -> Dev:
        try:
            return Dev(find(str(value), Dev, "DEV"))
        except Refusal as refusal:
            raise WrongValue(*refusal.args) from None
