"""The adventures that a campaign can run: its own, and those that come with the workbook.

Its own are kept outside the journal, since writing them is no step of the game.
"""

from mechatron import limits
from mechatron.adventure import Adventure, ScenePlan, shipped
from mechatron.campaign.campaign import Campaign
from mechatron.refusal import Refusal
from mechatron.rulebook.names import find, fold

LOOSE = "Loose scenes"  # the adventure for scenes that belong to no other
_TITLES, _EACH = "adventures", "adventure/"


class Adventures:
    """The GM's shelf of adventures. One of the campaign's own stands in for ours of the same title."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign

    @property
    def own(self) -> list[str]:
        return list(self.campaign.recall(_TITLES) or ())

    @property
    def titles(self) -> list[str]:
        return list({fold(title): title for title in (*shipped(), *self.own)}.values())

    def __getitem__(self, title: str) -> Adventure:
        title = find(title, self.titles, "adventure")
        stored = self.campaign.recall(_EACH + fold(title))
        return Adventure(**stored) if stored else shipped()[title]

    def save(self, adventure: Adventure) -> None:
        """Keep an adventure in the campaign, in place of any of its title."""
        if not fold(adventure.title):
            raise Refusal("Give the adventure a title.")
        own = {fold(title): title for title in (*self.own, adventure.title)}
        limits.within(len(own), limits.ADVENTURES, "adventures in a campaign")
        self.campaign.remember(_EACH + fold(adventure.title), adventure.model_dump(mode="json", exclude_defaults=True))
        self.campaign.remember(_TITLES, list(own.values()))

    def remove(self, title: str) -> None:
        """Delete one of the campaign's own. If it stood in for one of ours, that is there again."""
        title = find(title, self.own, "adventure of the campaign’s own")
        self.campaign.remember(_TITLES, [other for other in self.own if other != title])
        self.campaign.remember(_EACH + fold(title), None)

    def add_scene(self, title: str, plan: ScenePlan, after: str | None = None) -> Adventure:
        """Add a new scene to an adventure, which is made if there is none, and have the scene `after` lead to it."""
        adventure = self[title] if fold(title) in map(fold, self.titles) else Adventure(title=title)
        if not fold(plan.name):
            raise Refusal("Give the scene a name.")
        if any(fold(other.name) == fold(plan.name) for other in adventure.scenes):
            raise Refusal(f"{adventure.title} already has a scene called {plan.name}.")
        if after:
            earlier = adventure.scene(after)
            adventure = adventure.with_scene(earlier.but(leads_to=(*earlier.leads_to, plan.name)))
        self.save(adventure := adventure.with_scene(plan))
        return adventure
