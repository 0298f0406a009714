"""Six phones join together: how long they wait, and the server's memory before, during and after.

Run it with `python -m tests.benchmarks.table_joining`. It needs Linux, for PSS.
"""

import sys
import time
from statistics import median

from tests.benchmarks.shared_table import SEATS, seated, settle, shared_table, total
from tests.browser.screens import PHONE

IDLE_MB, PLAYING_MB = 700, 1800


def join(server, browser, seats):
    """The phones, and the seconds that each waited from following its link."""
    phones, links = [seated(server, browser, seat, PHONE) for seat in seats], list(map(server.link, seats))
    start = time.time()
    for phone, link in zip(phones, links, strict=True):
        phone.evaluate("(link) => { setTimeout(() => location.assign(link)) }", link)
    for phone in phones:
        phone.wait_for_url("**/play", wait_until="commit")
    return phones, sorted(phone.evaluate("drawn") / 1000 - start for phone in phones)


def megabytes(server, pages):
    settle(server, pages)
    return total(server, lambda process: process.memory_full_info().pss) / 1e6


def main():
    with shared_table() as (server, browser):
        idle = megabytes(server, 0)
        [phone], [alone] = join(server, browser, SEATS[:1])
        phone.goto(server.url)
        screen = seated(server, browser, "/gm")
        screen.goto(f"{server.url}/gm")
        screen.evaluate("drawn")
        settle(server, 1)
        phones, waits = join(server, browser, SEATS)
        playing = megabytes(server, 1 + len(phones))
        for page in screen, *phones:
            page.context.close()  # without a word to the server, as phones do
        after = megabytes(server, 0)
    print(f"{'Joining':<28}{'wait, s':>8}{'ratio':>7}")
    named = {"one phone alone": alone, "first of six": waits[0], "median": median(waits), "last of six": waits[-1]}
    for name, wait in named.items():
        print(f"{name:<28}{wait:>8.1f}{wait / alone:>7.1f}")
    rows = [("idle", idle, IDLE_MB), ("a GM and six players", playing, PLAYING_MB), ("pages closed", after, IDLE_MB)]
    print(f"\n{'Memory':<28}{'PSS, MB':>8}{'ratio':>7}{'target':>8}")
    for name, used, target in rows:
        print(f"{name:<28}{used:>8.0f}{used / idle:>7.2f}{target:>8}")
    return all(used < target for _, used, target in rows)


if __name__ == "__main__":
    sys.exit(not main())
