"""One rule, or one entry such as a module or a creature."""

from typing import Any

import traitlets

from mechatron import limits
from workbook.reference.articles import reference
from workbook.reference.search import search
from workbook.widgets.rules.reading import Reading


class RuleArticle(Reading):
    """The article that `rule` names, under the campaign's house rules. The GM can change its figures.

    A player's seat takes any name, and shows a stat block only once the GM has revealed it.
    """

    first = ("rule", "campaign")
    rule = traitlets.Unicode()

    @traitlets.validate("rule")
    def _known(self, proposal: Any) -> str:
        rule: str = proposal.value
        if rule and self.gm and not (known := reference(self.campaign.view(entries=0).scene.rules)).named(rule):
            near = search(known, rule[: limits.NAME_CHARACTERS])
            hint = f" Did you mean “{near[0].name}”?" if near else ""
            raise traitlets.TraitError(f"No rule is called “{rule}”.{hint}")
        return rule

    def draw(self) -> dict[str, object] | None:
        return self.common() | {"articles": self.named(self.rule)} if self.rule else None
