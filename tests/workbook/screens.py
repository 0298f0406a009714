"""Each page and tab that shows a campaign, drawn in turn. The campaign needs a robot with the id `rani`."""

from typing import get_args

from tests.workbook.user import User
from workbook import pages
from workbook.pages.collective.page import Tab
from workbook.pages.workshop.bench import TABS
from workbook.pages.zone.page import TABS as ZONE_TABS


def screens(campaign):
    for page in pages.ConflictPage, pages.TablePage, pages.OddsPage:
        yield User(page(campaign))
    yield User(pages.PlayerPage(campaign, player="rani"))
    workshop = pages.WorkshopPage(campaign)
    workshop.open("rani")
    for page, control, values in (
        (workshop, "go_to_tab", [tab for tab in TABS if tab != "optimise"]),
        (pages.CollectivePage(campaign), "go_to_tab", get_args(Tab)),
        (pages.ZonePage(campaign), "show_tab", ZONE_TABS),
    ):
        for value in values:
            assert page.respond({"do": control, "args": {"value": value}}) is None
            yield User(page)
    (screen := User(pages.GmPage(campaign))).press("Encounters")
    assert screen.send("fill", encounter=None) is None
    yield screen
