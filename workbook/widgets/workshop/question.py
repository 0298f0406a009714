"""The roll or the choice that the open robot's job is waiting for."""

from workbook.parts.answering import Answering
from workbook.widgets.workshop.bench import OnTheBench


class BenchQuestion(OnTheBench, Answering):
    """A `Question` for the open robot, which the GM can cancel. It leaves the others' questions in a conflict alone."""
