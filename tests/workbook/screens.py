"""Each page and tab that shows a campaign, drawn in turn. The campaign needs a robot with the id `rani`."""

from tests.workbook.user import User
from workbook import pages


def screens(campaign):
    for page in pages.ConflictPage, pages.TablePage, pages.OddsPage:
        yield User(page(campaign))
    yield User(pages.PlayerPage(campaign, player="rani"))
    workshop = pages.WorkshopPage(campaign)
    workshop.parts.roster.robot_id = "rani"
    for page in workshop, pages.CollectivePage(campaign), pages.ZonePage(campaign):
        for key in page.parts.tabs.tabs:
            page.parts.tabs.value = key
            yield User(page)
    for key in (page := pages.GmPage(campaign)).parts.tools.tabs:
        page.parts.tools.value = key
        yield User(page)
