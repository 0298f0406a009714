import pytest

from mechatron.campaign import Campaign
from mechatron.campaign.adventures import Adventures


@pytest.fixture
def shelf(tmp_path):
    with Campaign(tmp_path / "shelf.mechatron") as campaign:
        yield Adventures(campaign)
