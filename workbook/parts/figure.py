"""What the widgets that draw with Vega have in common."""

import traitlets

from workbook import vega
from workbook.parts.widget import Message, Widget


class Figure(Widget):
    """A chart under its title, which can also be read as a table, or saved. `figure.js` has the frame for it."""

    _spec = traitlets.Dict().tag(sync=True)

    def receive(self, message: Message) -> None:
        if "vega" in message:
            self.send({"vega": True}, [vega.bundle().read_bytes()])
