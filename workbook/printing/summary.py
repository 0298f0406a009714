"""The rules on one sheet of paper."""

from mechatron.rulebook import Rulebook
from mechatron.rulebook.house.figures import shipped
from mechatron.rulebook.reference import labels
from workbook.learning.handouts import handout
from workbook.parts.markup import render


def summary_html(rules: Rulebook) -> str:
    """A whole document, with no script and nothing to fetch."""
    return render("printing/summary.html", handout=handout("summary", rules), shipped=shipped(), labels=labels)
