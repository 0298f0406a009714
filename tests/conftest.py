import pytest
from hypothesis import settings

from tests.installed import install, wheel

settings.register_profile("repeatable", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The `mechatron` command of a wheel."""
    return install(wheel, tmp_path_factory.mktemp("installed"))
