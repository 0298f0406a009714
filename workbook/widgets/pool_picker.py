"""Choosing the dice of a pool."""

from dataclasses import replace
from typing import Literal

import ipywidgets

from mechatron import Pool
from workbook.parts.panel import Panel, control
from workbook.parts.traits import PoolTrait


class PoolPicker(Panel, ipywidgets.ValueWidget):
    """Steppers and a notation field for a pool, which is its `value`. Its `description` is the field's label."""

    first = ("value",)
    kept = {"value": Pool}
    value = PoolTrait()

    @control
    def type_pool(self, value: str) -> None:
        self.value = value

    @control
    def step(self, dice: Literal["base", "program", "gear"], by: Literal[-1, 1]) -> None:
        count = getattr(self.value, dice) + by
        if count >= 0 or dice == "program":
            self.value = replace(self.value, sources=(), **{dice: count})
