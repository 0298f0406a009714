"""A trait that holds one of the four Development Levels."""

import traitlets

from mechatron import Refusal
from mechatron.rulebook import Dev
from mechatron.rulebook.names import find


class DevTrait(traitlets.TraitType[Dev, str]):
    """It takes a DEV's name, in any case."""

    default_value = Dev.ENERGY

    def validate(self, obj: object, value: object) -> Dev:
        try:
            return Dev(find(str(value), Dev, "DEV"))
        except Refusal as refusal:
            raise traitlets.TraitError(str(refusal)) from None
