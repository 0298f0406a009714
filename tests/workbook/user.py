"""Using a page without a browser: reading what its panels show, and pressing what they offer."""

import json
import random

from bs4 import BeautifulSoup

from workbook.parts.panel import Panel
from workbook.parts.seated import Seated


class User:
    def __init__(self, page):
        """`page` is any widget: one of the kit, a container or a whole page."""
        self.page, self._seen = page, {}

    @property
    def widgets(self):
        """Those that are on show, containers too."""

        def within(widget):
            yield widget
            for child in getattr(widget, "children", ()):
                yield from within(child)

        return list(within(self.page))

    @property
    def panels(self):
        return [widget for widget in self.widgets if isinstance(widget, Panel)]

    @property
    def troubles(self):
        return [panel.trouble for panel in self.panels if panel.trouble]

    def the(self, kind):
        """The first widget of this kind that is on show."""
        return next(widget for widget in self.widgets if isinstance(widget, kind))

    def follow(self):
        """Catch up with another connection's writes, as a kernel's poll would."""
        for panel in self.panels:
            if isinstance(panel, Seated):
                panel.follow()

    @property
    def html(self):
        self._seen |= {panel._key: panel for panel in self.panels}
        parts = (
            f'<div data-panel="{panel._key}" data-revision="{getattr(panel, "revision", "")}">{panel.html}</div>'
            for panel in self.panels
        )
        return BeautifulSoup("".join(parts), "html.parser")

    @property
    def text(self):
        return " ".join(self.html.get_text(" ").split())

    def control(self, label):
        """The first control whose label starts with this, or else the first that has it anywhere."""
        named = [(_label(element), element) for element in self.html.select("[data-do]:not([disabled])")]
        found = [e for name, e in named if name.startswith(label)] or [e for name, e in named if label in name]
        assert found, f"no {label!r} among {[name for name, _ in named]}"
        return found[0]

    def use(self, element, **values):
        """Send what the browser would. Returns the refusal, if there is one."""
        holder = element.find_parent(attrs={"data-panel": True})
        seen = int(holder["data-revision"]) if holder["data-revision"] else None
        return self._seen[holder["data-panel"]].respond(
            {
                "do": element["data-do"],
                "args": json.loads(element["data-args"]) | values,
                "seen": None if element.find_parent(class_="stepper") else seen,
            }
        )

    def send(self, control, **arguments):
        """Call a control of the first panel that has it, as a browser could even if it is not offered."""
        panel = next(panel for panel in self.panels if getattr(getattr(type(panel), control, None), "is_control", 0))
        return panel.respond({"do": control, "args": arguments})

    def press(self, *labels):
        for label in labels:
            refusal = self.use(self.control(label))
            assert refusal is None, refusal

    def type(self, label, value):
        return self.use(self.control(label), value=value)

    def wander(self, steps, seed, avoiding=frozenset()):
        """Use controls at random, each kind as often as any other. Returns the kinds that were not refused."""
        chance, worked = random.Random(seed), set()
        for _ in range(steps):
            offered = self.html.select("[data-do]:not([disabled])")
            kind = chance.choice(sorted({element["data-do"] for element in offered} - avoiding))
            element = chance.choice([element for element in offered if element["data-do"] == kind])
            if self.use(element, **_typed(element, chance)) is None:
                worked.add(kind)
            assert not self.troubles
        return worked


def _label(element):
    shown = element.find_parent("label") or element
    return element.get("aria-label") or " ".join(shown.get_text(" ").split())


def _typed(element, chance):
    def value(field):
        if field.name == "select":
            return chance.choice(field.select("option"))["value"]
        if field.get("type") == "checkbox":
            return not field.has_attr("checked")
        return chance.choice(["", "1", "6", "3 6", "-2", "<b>Zoë</b> ZOE-123", "9" * 300])

    if element.name == "form":
        return {"fields": {field["name"]: str(value(field)) for field in element.select("[name]")}}
    return {} if element.name == "button" else {"value": value(element)}
