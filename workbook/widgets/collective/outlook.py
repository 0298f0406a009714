"""When each DEV will give less, in words."""

import traitlets

from mechatron.forecast import devs
from mechatron.rulebook import Dev, Rulebook
from workbook.parts.panel import control
from workbook.parts.traits import DevTrait
from workbook.widgets.collective.ahead import LookingAhead


class DevOutlook(LookingAhead):
    """Says when each DEV's benefit will probably fall, and lets the GM pick a `dev` to chart.

    Its traits are those that a `DevForecast` takes. `level` is None once Mechatron-7 has fallen.
    """

    kept = {"dev": Dev, "sessions": int}
    dev = DevTrait()
    level = traitlets.Int(allow_none=True, read_only=True)
    decay_dice = traitlets.Int(read_only=True)
    rules = traitlets.Instance(Rulebook, read_only=True)

    def update(self) -> None:
        scene = self.scene
        self.set_trait("rules", scene.rules)
        self.set_trait("decay_dice", scene.story.decay_dice(scene.rules))
        self.set_trait("level", None if scene.fallen else scene.collective.levels[self.dev])

    def draw(self) -> dict[str, object]:
        scene = self.scene
        outlooks = {dev: devs.outlook(scene.collective, dev, self.decay_dice, scene.rules) for dev in Dev}
        return {"scene": scene, "outlooks": outlooks}

    @control
    def pick_dev(self, dev: Dev) -> None:
        self.dev = dev
