"""A trait that holds a square of the Zone's map."""

import traitlets
from pydantic import TypeAdapter, ValidationError

from mechatron.collective.zone import Square
from mechatron.rulebook.values import first_fault
from workbook.widgets.zone import grid

_SQUARE = TypeAdapter[str](Square)


class SquareTrait(traitlets.TraitType[str, str]):
    """It takes a letter and a number, such as "M13"."""

    default_value = grid.MIDDLE

    def validate(self, obj: object, value: object) -> str:
        try:
            return _SQUARE.validate_python(value)
        except ValidationError as error:
            raise traitlets.TraitError(first_fault(error)[1]) from None
