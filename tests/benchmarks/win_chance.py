"""A press on the GM's screen while the bar is being worked out, against the same press with no bar.

Run it with `python -m tests.benchmarks.win_chance`. The fight is in the dark and even, so that the worker plays it by
the full rules, and is still busy at every press. A cell that is added to the GM screen's notebook turns the bar off.
"""

import sys
from statistics import median

from nbformat.v4 import new_code_cell

from mechatron.campaign import Campaign, actions
from tests.benchmarks.shared_table import seated, shared_table

TARGET = 1.2
LAPS = 30  # each has two presses with the bar and two without
SWITCH = """
import ipywidgets
(bar,) = [each for each in ipywidgets.widgets.widget._instances.values() if isinstance(each, WinChance)]
switch = ipywidgets.Button(description="True").add_class("bar-switch")
def flip(button):
    bar.in_sight = not bar.in_sight
    switch.description = str(bar.in_sight)
switch.on_click(flip)
switch
"""
# The kernel answers a press once it has sent all that it has drawn.
PRESS = """() => new Promise((resolve) => {
    const start = performance.now();
    document.addEventListener("mechatron-answered", () => resolve(performance.now() - start), { once: true });
    document.querySelector("[data-do=next_turn]").click();
})"""


def lap(screen, with_bar):
    """Milliseconds from the press to its answer."""
    if (switch := screen.locator(".bar-switch")).text_content() != str(with_bar):
        switch.dispatch_event("click")
        switch.get_by_text(str(with_bar)).wait_for(state="attached")
    screen.wait_for_timeout(500)
    if with_bar:
        screen.locator(".win-chance").get_by_text("still playing").wait_for()
    screen.wait_for_timeout(100)
    return screen.evaluate(PRESS)


def main():
    with shared_table(gm=lambda cells: [*cells, new_code_cell(SWITCH)]) as (server, browser):
        with Campaign(server.campaign) as campaign:
            campaign.act(actions.AddNpcs(stat_block="Guard Robot", number=2))
            campaign.act(actions.SetDarkness(dark=True))
        screen = seated(server, browser, "/gm")
        screen.goto(f"{server.url}/gm")
        screen.evaluate("drawn")
        times = {True: [], False: []}
        for with_bar in (True, False, False, True) * LAPS:
            times[with_bar].append(lap(screen, with_bar))
    ours, bare = median(times[True]), median(times[False])
    print(f"The GM’s Next takes {ours:.1f} ms while the bar is being worked out, and {bare:.1f} ms with no bar.")
    print(f"That is {ours / bare:.2f} times as long (target {TARGET}).")
    return ours / bare <= TARGET


if __name__ == "__main__":
    sys.exit(not main())
