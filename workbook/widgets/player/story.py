"""The work orders and key events that the players know of."""

from workbook.parts.seated import Seated


class Story(Seated):
    """The open work orders and the key events that have been revealed. It is blank until there is one."""

    def draw(self) -> dict[str, object] | None:
        story, known = self.scene.story, self.scene.rules.story.key_events.values()
        events = [event for event in known if event.name in story.revealed]
        return {"orders": story.open_orders, "events": events} if story.open_orders or events else None
