"""Where the reader is in the reference. All of it fits in the address bar, so that any view can be linked to."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Self
from urllib.parse import urlencode


@dataclass(frozen=True)
class Place:
    """Its fields are the settings in an address of `/rules`.

    >>> Place(tab="tables", part="weapons").address
    'tab=tables&part=weapons'
    """

    rule: str = ""
    q: str = ""  # what is being searched for
    tab: str = ""
    part: str = ""  # of the tab
    sort: str = ""  # a column, with a minus in front for highest first
    brew: str = ""  # the catalogue whose homebrew form is open
    edit: str = ""  # the entry in that form, unless it is a new one

    @classmethod
    def of(cls, query: Mapping[str, str]) -> Self:
        """Return the place that an address's settings name. Any other settings are ignored."""
        return cls(**{field.name: query.get(field.name, "") for field in fields(cls)})

    @property
    def address(self) -> str:
        return urlencode({key: value for key, value in asdict(self).items() if value})

    @property
    def in_house_rules(self) -> bool:
        """Whether it is the House rules tab, with no rule or search open over that."""
        return self.tab == "house" and not (self.rule or self.q.strip())
