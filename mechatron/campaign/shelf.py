"""Where campaign files are kept, and which one opens by default."""

import os
from pathlib import Path

import platformdirs

from mechatron.campaign import visitor
from mechatron.campaign.database import peek
from mechatron.campaign.journal import ROBOT
from mechatron.refusal import Refusal

PATH_VARIABLE = "MECHATRON_CAMPAIGN"
SUFFIX = ".mechatron"
LAST = "last-opened.txt"  # names the campaign in `home()` that was switched to last


def home() -> Path:
    """Return the user's data folder, where campaigns are kept unless another place is named."""
    return platformdirs.user_data_path("mechatron", False)


def expanded(path: str | os.PathLike[str]) -> Path:
    """Return a path with `~` as the home folder. Unlike `Path.expanduser`, it takes `~old.mechatron` for a file."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def default_is_exposed() -> bool:
    """Return whether Voilà started this process with no campaign named, so that any visitor would get the default."""
    return "VOILA_PREHEAT" in os.environ and not os.environ.get(PATH_VARIABLE)


def default_path() -> Path:
    """Return the file that the server has open, that the environment names, or that was last switched to."""
    if visitor.served():
        return visitor.open_campaign()
    if default_is_exposed():
        raise Refusal(
            "Voilà has no keys, so your own campaign is not opened unless you name it. "
            f"Give its path, set {PATH_VARIABLE}, or import workbook first to get a demo."
        )
    if named := os.environ.get(PATH_VARIABLE):
        return Path(named)
    last = home() / LAST
    chosen = home() / last.read_text(encoding="utf-8", errors="replace").strip() if last.is_file() else home()
    return chosen if chosen.is_file() else home() / f"campaign{SUFFIX}"


def glance(path: Path) -> tuple[str, int | None, int]:
    """Return a campaign's name, its game session and its number of robots, without checking or upgrading the file.

    The game session is None if the file cannot be read.
    """
    name = peek(path, "SELECT json_extract(body, '$') FROM desk WHERE key = 'name'") or path.stem
    session = "SELECT ifnull((SELECT json_extract(body, '$.session') FROM documents WHERE key = 'collective'), 1)"
    robots = peek(path, "SELECT count(*) FROM documents WHERE key GLOB ?", f"{ROBOT}*")
    return str(name), peek(path, session), robots or 0
