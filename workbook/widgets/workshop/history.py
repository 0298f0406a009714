"""What has happened to one robot."""

from workbook.widgets.workshop.living import Living


class RobotHistory(Living):
    """The journal's latest entries that changed the open robot. The last can be undone, whatever others did since."""

    def draw(self) -> dict[str, object]:
        return super().draw() | {"history": self.campaign.history(self.id), "news": None}
