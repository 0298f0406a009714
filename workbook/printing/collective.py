"""The Collective's sheet, for the middle of the table."""

from mechatron.play import Scene
from workbook.parts.markup import render


def collective_html(scene: Scene, name: str) -> str:
    """A whole document with no script and nothing to fetch. It has only what the players know."""
    collective = scene.collective
    return render(
        "printing/collective.html",
        name=name,
        collective=collective,
        sessions=collective.by_session(),
        story=scene.story.public,
        rules=scene.rules,
        fallen=scene.fallen,
        sheets=scene.sheets,
    )
