from playwright.sync_api import expect

from tests.browser.screens import PHONE, button, misfits, press


def test_a_long_run_sharpens_while_the_page_answers_and_can_be_stopped(server, visit):
    page = visit(f"{server.url}/forecast", PHONE)
    expect(page.locator(".fight-verdict h2")).to_contain_text("for the demo party")
    expect(page.locator(".chart .mark-rect path").first).to_be_attached()
    page.locator(".fight-verdict summary").click()
    page.get_by_label("Fights", exact=True).fill("10,000,000")
    press(page, page.get_by_role("button", name="Run", exact=True))
    expect(page.locator(".playing")).to_contain_text("of 10,000,000 fights")
    press(page, "Replay")
    expect(page.locator(".fight-replay")).to_contain_text("has initiative")
    press(page, "Stop")
    expect(button(page, "Run again")).to_be_visible()
    assert not misfits(page)
    page.reload()
    expect(page.locator(".playing")).to_contain_text("of 10,000,000 fights")
    expect(page.locator(".fight-replay")).to_contain_text("has initiative")
