"""The screens. Importing this in a notebook makes robots, rolls and pools draw themselves.

Under stock Voilà, it also puts a demo in the place of the default campaign.
"""

from workbook import demo, formatters
from workbook.visit import campaign

__all__ = ["campaign"]

formatters.register()
demo.stand_in()
