"""The rule for each kind of deliberate use, which the modules beside this one mark with `rule_for`."""

from collections.abc import Callable
from typing import Any, TypeAlias

from mechatron.play.energy.activation import Ability, Effect
from mechatron.play.stage import Actor

# Given who uses what on whom, a rule refuses if that cannot be done. Otherwise it returns the most times over that
# it is worth paying for, if there is a most, and the effect.
Rule: TypeAlias = Callable[[Actor, Ability[Any], Actor], tuple[int | None, Effect]]

RULES: dict[str, Rule] = {}


def rule_for(kind: str) -> Callable[[Rule], Rule]:
    """Mark a function as the rule for the uses of one `kind`."""
    return lambda rule: RULES.setdefault(kind, rule)
