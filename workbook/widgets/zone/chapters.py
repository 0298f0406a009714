"""Which part of the Zone's story a campaign has reached."""

from mechatron.campaign import Campaign


def chapter(campaign: Campaign) -> str:
    """Return "settlement" once one is founded, "battle" while that is on the map, and otherwise "travel"."""
    scene = campaign.view(entries=0).scene
    return "settlement" if scene.settlement else "battle" if scene.battle and not scene.fallen else "travel"
