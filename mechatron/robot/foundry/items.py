"""An actor's items, read into a robot as the flags remember it. Each step answers with the robot so far."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from mechatron import limits
from mechatron.refusal import Refusal
from mechatron.robot.foundry import terms
from mechatron.robot.foundry.fields import Fields
from mechatron.robot.foundry.remarks import Remarks
from mechatron.robot.gear import Belonging
from mechatron.robot.robot import Chassis, Robot, SparePart
from mechatron.robot.spelling import Speller
from mechatron.robot.unit import Item
from mechatron.rulebook import Location, Rulebook
from mechatron.rulebook.entries import Part
from mechatron.rulebook.names import fold

_KINDS = ("chassis", "skill", "talent", "ability", "gear")
_GEAR = ("weapon", "artifact", "armor")
_MOST = len(_KINDS) * limits.ITEMS
_LABELS = {word: attribute.label for attribute, word in terms.ATTRIBUTES.items()} | {"modules": "Module slots"}


@dataclass(frozen=True)
class _Listed:
    """One piece of gear, as the actor has it."""

    name: str
    id: str
    stashed: bool | None
    bonus: int | None
    max_bonus: int | None
    damage: int | None


class Items:
    """A reader of a Foundry actor's items: its parts, programs, secondary functions, modules and gear."""

    def __init__(self, actor: Fields, rules: Rulebook, remarks: Remarks) -> None:
        self._rules, self._remarks, self._speller = rules, remarks, Speller(rules)
        self._of: dict[str, list[Fields]] = defaultdict(list)
        if isinstance(actor.raw("items"), str | int | float) and actor.text("items"):
            raise Refusal("items: this should be a list.")
        for item in actor.rows("items", _MOST):
            kind = fold(item.name("type"))
            if kind in (*_KINDS, *_GEAR):
                self._of["gear" if kind in _GEAR else kind].append(item)
            elif name := item.name("name") or item.name("value"):
                self._set_aside(item, name, f"“{name}” is of a type that a robot has no place for: {kind or 'none'}.")

    def into(self, robot: Robot) -> Robot:
        """Return the robot with the actor's items in place of its own, keeping the details that Foundry lacks."""
        read = self._gear(self._programs(self._modules(self._chassis(robot))))
        gone = set(robot.owned_modules) - set(read.owned_modules)
        return read.but(
            functions=tuple(name for name, _ in self._named(self._of["talent"], "secondary function")),
            seats={name: at for name, at in read.seats.items() if name not in gone},
            broken_modules=tuple(name for name in read.broken_modules if name not in gone),
        )

    def _chassis(self, robot: Robot) -> Robot:
        fitted: dict[Location, str] = {}
        spares, earlier = [], list(robot.spare_parts)
        for item in self._of["chassis"]:
            system = item.system
            part = self._part(item.name("name"), system)
            if system.flag("equipped") is not False and not system.flag("stashed"):
                if part.location not in fitted:
                    fitted[part.location] = part.name
                    continue
                self._remarks.add(f"{part.name} is a second equipped {part.location}, so it is kept as a spare.")
            same = next((index for index, spare in enumerate(earlier) if spare.name == part.name), None)
            spares.append(SparePart(name=part.name) if same is None else earlier.pop(same))
        # Only abilities say what is installed, so what was in a spare that Foundry has put on comes loose.
        put_on = set(fitted.values()) - set(robot.chassis.names)
        loose = (module for spare in earlier if spare.name in put_on for module in spare.modules)
        return robot.but(
            chassis=Chassis(**{at.value: fitted.get(at) for at in Location}),
            spare_parts=tuple(spares),
            spare_modules=(*robot.spare_modules, *loose),
        )

    def _part(self, typed: str, system: Fields) -> Part:
        at = next((at for at in Location if at == fold(system.name("location"))), None)
        part = self._rules.any_part[self._speller.known(typed, "part") or self._speller.name(typed, at or "part")]
        if at not in (None, part.location):
            self._remarks.add(f"{part.name} is the {at} in Foundry, and the {part.location} here, from the rulebook.")
        for key, figure in terms.part_figures(part).items():
            what = f"{_LABELS.get(key, key.title())} of {part.name}"
            self._remarks.compare(what, system.number(key, what), figure, "the rulebook")
        return part

    def _modules(self, robot: Robot) -> Robot:
        abilities = list(self._named(self._of["ability"], "module"))
        modules = tuple(name for name, _ in abilities)
        broken = dict.fromkeys(name for name, item in abilities if item.system.flag("broken"))
        still_broken = [name for name in robot.broken_modules if name in broken or name not in modules]
        installed = Counter(modules) - Counter(robot.modules)

        def still_spare(names: Iterable[str]) -> Iterator[str]:
            for name in names:
                if installed[name]:
                    installed[name] -= 1
                else:
                    yield name

        return robot.but(
            modules=modules,
            broken_modules=(*still_broken, *(name for name in broken if name not in still_broken)),
            spare_modules=tuple(still_spare(robot.spare_modules)),
            spare_parts=tuple(part.but(modules=tuple(still_spare(part.modules))) for part in robot.spare_parts),
        )

    def _programs(self, robot: Robot) -> Robot:
        by_key = {fold(terms.skill_key(name)): name for name in self._rules.programs}
        levels: dict[str, int] = {}
        for item in self._of["skill"]:
            key = item.system.name("skillKey")
            typed = by_key.get(fold(key)) or item.name("name") or key
            if not (level := item.system.number("value", f"The level of {typed}")):
                continue
            if name := self._known(item, typed, "program", f"{typed} {level}"):
                if levels.setdefault(name, level) != level:
                    self._remarks.add(f"{name} is listed with more than one level, and the highest is kept.")
                levels[name] = max(levels[name], level)
        in_order = {name: 0 for name, level in robot.programs.items() if name in levels or not level}
        return robot.but(programs=in_order | levels)

    def _gear(self, robot: Robot) -> Robot:
        listed = list(islice(self._listed(), limits.ITEMS + 1))
        if len(listed) > limits.ITEMS:
            raise Refusal(f"The limit is {limits.ITEMS} items of gear, counting their quantities, and this has more.")
        found: dict[int, _Listed] = {}
        for by_id in True, False:
            for slot, item in enumerate(robot.gear):
                alike = (e for e in listed if e.name == item.name and (e.id == terms.gear_id(slot) or not by_id))
                if terms.listed(item) and slot not in found and (entry := next(alike, None)):
                    found[slot] = entry
                    listed.remove(entry)
        kept = (
            self._edited(item, found[slot]) if slot in found else item
            for slot, item in enumerate(robot.gear)
            if slot in found or not terms.listed(item)
        )
        return robot.but(gear=(*kept, *(self._edited(Item(name=entry.name), entry) for entry in listed)))

    def _listed(self) -> Iterator[_Listed]:
        innate = {fold(name) for name, weapon in self._rules.weapons.items() if weapon.always_at_hand}
        for item in self._of["gear"]:
            typed, system = item.name("name"), item.system
            quantity = system.number("quantity", f"The quantity of {typed}")
            label = typed if quantity in (None, 1) else f"{typed} ×{quantity}"
            if fold(typed) in innate or not (name := self._known(item, typed, "item", label)):
                continue
            if quantity == 0:
                self._remarks.add(f"{name} has a quantity of 0, so it is left out.")
            entry = _Listed(
                name,
                item.text("_id"),
                system.flag("stashed"),
                system.number("bonus", f"The Gear Bonus of {name}"),
                system.table("bonus").number("max", f"The full Gear Bonus of {name}"),
                system.number("damage", f"The damage of {name}"),
            )
            yield from [entry] * (1 if quantity is None else quantity)

    def _edited(self, item: Item, entry: _Listed) -> Item:
        thing = Belonging(item.name, 0, item, self._rules.gear[item.name], self._rules)
        full = terms.max_bonus(thing)
        self._remarks.compare(f"The full Gear Bonus of {item.name}", entry.max_bonus, full, "the rulebook")
        if thing.as_weapon and (weapon := thing.as_weapon.weapon):
            self._remarks.compare(f"The damage of {item.name}", entry.damage, weapon.damage, "the rulebook")
        if entry.bonus is not None:
            wear = max(0, min((entry.max_bonus or full) - entry.bonus, full))
            if wear != min(item.wear, full):
                item = item.but(wear=wear, lasting_wear=min(item.lasting_wear, wear))
        if entry.stashed not in (None, item.place == "stashed"):
            item = item.but(place="stashed" if entry.stashed else "carried")
        return item

    def _named(self, items: Iterable[Fields], kind: str) -> Iterator[tuple[str, Fields]]:
        for item in items:
            if name := self._known(item, item.name("name"), kind, item.name("name")):
                yield name, item

    def _known(self, item: Fields, typed: str, kind: str, label: str) -> str | None:
        try:
            return self._speller.name(typed, kind)
        except Refusal as refusal:
            self._set_aside(item, f"{label} ({kind})", str(refusal))
            return None

    def _set_aside(self, item: Fields, label: str, remark: str) -> None:
        system = item.system
        figures = {"bonus": system.text("bonus"), "damage": system.text("damage")}
        told = [", ".join(f"{key} {typed}" for key, typed in figures.items() if typed)]
        told += [" ".join(system.html(key).split()) for key in ("effect", "description")]
        self._remarks.set_aside(remark, ": ".join(filter(None, [label, "; ".join(filter(None, told))])))
