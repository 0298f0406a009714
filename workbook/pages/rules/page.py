"""Reading the rules, and changing them."""

from dataclasses import replace
from typing import Any, get_args
from urllib.parse import urlencode

import ipywidgets

from mechatron import Refusal, limits
from mechatron.campaign import View, house_rules, story
from mechatron.campaign.actions import Action
from mechatron.campaign.secrecy import public_rules
from mechatron.lessons import course
from mechatron.rulebook.house import files
from mechatron.rulebook.house.figures import assumed, shipped
from mechatron.rulebook.house.rules import Brewable, Keys
from mechatron.rulebook.reference import labels
from workbook.pages.page import Page, control, uploaded
from workbook.pages.rules.address import Address, to
from workbook.pages.rules.form import Path
from workbook.pages.rules.homebrew import Draft
from workbook.reference import listings
from workbook.reference.articles import SPOILERS, Reference, reference
from workbook.reference.search import search, search_figures

TABS = {"": "Index", "tables": "Tables", "rulings": "Rulings", "house": "House rules"}
_RESULTS = 50


class RulesPage(Page):
    """To a player it sends no stat block that the GM has not revealed, and changes nothing."""

    for_players = follows_the_desk = True

    @property
    def gm(self) -> bool:
        return self.player is None

    def build(self) -> list[ipywidgets.Widget]:
        self._at = Address.parse(urlencode(self.query))
        self._unfolded = False  # the campaign's NPCs. A reload folds them away again
        self._wanted_figure = ""
        return [self.panel]

    def draw(self, view: View) -> None:
        at, rules = self._at, view.scene.rules
        shown = reference(rules, spoilers=self._unfolded)
        tabs = {key: name for key, name in TABS.items() if self.gm or key != "house"}
        # A log line about an NPC is the GM's own, so its link opens even while they are folded away.
        articles = (shown.named(at.rule) or reference(rules, spoilers=self.gm).named(at.rule)) if at.rule else []
        query = "" if articles else (at.q or at.rule)[: limits.NAME_CHARACTERS]
        tab = at.tab if at.tab in tabs else ""
        section, values = self._tab(tab, shown)
        if articles:
            section, values = "article", {"articles": articles, "teaching": course.teaching}
        elif query.strip():
            section, values = "results", {"found": search(shown, query), "most": _RESULTS}
        self.panel.show(
            "pages/rules/page.html",
            **values,
            section=section,
            tabs=tabs,
            tab=None if section in ("article", "results") else tab,
            at=at,
            query=query,
            view=view,
            reference=shown,
            gm=self.gm,
            readable=public_rules(view.scene).stat_blocks if self.gm else rules.stat_blocks,
            shipped=shipped(),
            brewable=get_args(Brewable),
            labels=labels,
            to=to,
            undo=_own(view.undo, view.undo_kind) if self.gm and not view.waiting else None,
            redo=_own(view.redo, view.redo_kind) if self.gm and not view.waiting else None,
        )

    def _tab(self, tab: str, shown: Reference) -> tuple[str, dict[str, Any]]:
        at = self._at
        if tab == "tables":
            listed = [catalogue for catalogue in listings.LISTED if shown.spoilers or catalogue != SPOILERS]
            part, sort = at.part if at.part in listed else listed[0], at.sort or listings.NAME
            rows = listings.listing(shown, part, sort.removeprefix("-"), descending=sort.startswith("-"))
            return tab, {"listed": listed, "part": part, "sort": sort, "rows": rows}
        if tab == "house" and at.brew in get_args(Brewable):
            return "homebrew", {"draft": self._draft()}
        if tab == "house":
            guesses = [now for keys, now in shown.figures.items() if keys in assumed()]  # rules go before entries
            return tab, {
                "wanted": self._wanted_figure,
                "found": search_figures(shown, self._wanted_figure),
                "most": _RESULTS,
                "assumed": sorted(guesses, key=lambda figure: isinstance(getattr(shown.rules, figure.keys[0]), dict)),
                "most_bytes": limits.FILE_BYTES,
            }
        return tab or "index", {}

    def _go(self, at: Address) -> None:
        self._at = at
        self.set_address(**at.query)

    def _act(self, action: Action) -> None:
        self.check_gm()
        self.campaign.act(action)

    def _draft(self, at: Address | None = None) -> Draft:
        self.check_gm()
        at, rules = at or self._at, self.scene().rules
        for catalogue in get_args(Brewable):
            if catalogue == at.brew:
                known = (catalogue, at.edit) in rules.house_rules.entries
                return Draft(self.campaign, rules, catalogue, at.edit if known else "")
        raise Refusal("No homebrew entry is open.")

    @control
    def go(self, address: str) -> None:
        self._at = Address.parse(address)  # the browser has already put it in the address bar

    @control
    def search(self, value: str) -> None:
        self._go(replace(self._at, rule="", q=value[: limits.NAME_CHARACTERS]))

    @control
    def open_best(self, fields: dict[str, str]) -> None:
        shown = reference(self.scene().rules, spoilers=self._unfolded)
        if found := search(shown, fields.get("q", "")):
            self._go(Address(rule=found[0].name))

    @control
    def unfold(self, value: bool) -> None:
        self.check_gm()
        self._unfolded = value

    @control
    def reveal(self, value: bool, name: str | None = None) -> None:
        self._act(story.RevealStatBlock(name=name, revealed=value))

    @control
    def find_figure(self, value: str) -> None:
        self._wanted_figure = value[: limits.NAME_CHARACTERS]

    @control
    def set_figure(self, keys: Keys, value: str | bool = "", fields: dict[str, str] | None = None) -> None:
        self._act(house_rules.SetFigure(keys=keys, value=fields.get("value", "") if fields else value))

    @control
    def restore_figure(self, keys: Keys) -> None:
        self._act(house_rules.RestoreFigure(keys=keys))

    @control
    def fill(self, path: Path, value: str | bool) -> None:
        self._draft().fill(path, value)

    @control
    def add(self, path: Path, value: str = "") -> None:
        self._draft().add(path, value)

    @control
    def drop(self, path: Path, index: int) -> None:
        self._draft().drop(path, index)

    @control
    def copy(self, catalogue: Brewable, value: str) -> None:
        at = Address(tab="house", brew=catalogue)
        self._draft(at).copy(value)
        self._go(at)

    @control
    def save(self) -> None:
        draft = self._draft()
        try:
            self._act(saving := draft.saving)
        except Refusal as refusal:
            raise Refusal(draft.explained(refusal)) from refusal
        draft.forget()
        self._go(Address(rule=saving.name))

    @control
    def discard(self) -> None:
        self._draft().forget()
        self._go(Address(tab="house", part="homebrew"))

    @control
    def remove(self, catalogue: Brewable, name: str) -> None:
        self._act(house_rules.RemoveHomebrew(catalogue=catalogue, name=name))
        self._go(Address(tab="house", part="homebrew"))

    @control
    def export(self) -> None:
        self.check_gm()
        text = files.dumps(self.scene().rules.house_rules)
        self.panel.send({"download": {"name": "house-rules.toml", "text": text}})

    @control
    def import_file(self, value: str) -> None:
        self._act(house_rules.ImportHouseRules(text=files.decoded(uploaded(value))))

    @control
    def undo(self) -> None:
        self.check_gm()
        self.campaign.undo(seen=self.seen)

    @control
    def redo(self) -> None:
        self.check_gm()
        self.campaign.redo(seen=self.seen)


def _own(title: str | None, kind: str | None) -> str | None:
    """Return the title of an entry, if it changed the house rules. This page undoes nothing else."""
    return title if issubclass(Action.kinds.get(kind or "", Action), house_rules.OnHouseRules) else None
