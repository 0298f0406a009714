"""The robots and enemies of the demo campaign."""

from mechatron.robot import Robot, load
from mechatron.rulebook.book import DATA

DEMO_ENEMIES = {"Guard Robot": 2, "Razorback": 1}


def demo_robots() -> dict[str, Robot]:
    """Return the demo campaign's robots, by id."""
    return {path.stem: load(path) for path in sorted((DATA / "demo").glob("*.json"))}
