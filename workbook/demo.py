"""The campaign that a notebook gets under stock Voilà, which has no keys and so makes every visitor the GM."""

import os
import sys
from pathlib import Path

from mechatron import Refusal
from mechatron.campaign import Campaign, actions, shelf
from workbook import visit


def stand_in() -> None:
    """Make a demo the default campaign, if this is a kernel of stock Voilà and no campaign has been named."""
    if visit.served() or not shelf.default_is_exposed() or "ipykernel" not in sys.modules:
        return
    # Voilà keeps its kernels' connection files in a folder that only the user can read, and removes it as it stops.
    path = Path(sys.modules["ipykernel"].get_connection_file()).with_name(f"Demo{shelf.SUFFIX}")
    with Campaign(path) as campaign:
        try:
            if not campaign.view(entries=1).log:
                campaign.act(actions.LoadDemo())
        except Refusal:
            if not campaign.view(entries=1).log:  # if there is one, another page was quicker
                raise
    os.environ[shelf.PATH_VARIABLE] = str(path)
