"""An adventure in words: its checks and effects, and the outline that `mechatron adventure` prints."""

import difflib
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from mechatron import Refusal
from mechatron.adventure import Adventure, Check, Effects, Loot, PlacePlan, ScenePlan, bundles, shipped
from mechatron.adventure.amounts import numbered
from mechatron.adventure.shipped import FOLDER
from mechatron.adventure.spelling import as_gear
from mechatron.adventure.written import ANY_MODULE, Written
from mechatron.campaign.pictures import prepared
from mechatron.dice.notes import counted
from mechatron.rulebook import book
from mechatron.rulebook.names import fold
from workbook.figures import signed

_WIDTH = 100
_TO_EACH = {  # the words for each key of `Effects`, in the order in which they happen
    "damage": "{} damage",
    "fall": "fall {} yards",
    "explosion": "an explosion of Blast Power {}",
    "virus": "exposed to {}",
    "phenomenon": "caught in {}",
    "drug": "a dose of {}",
    "condition": "{}",
    "energy_lost": "lose {} EP",
    "energy": "gain {} EP",
    "ration": "draw the day’s ration",
    "item": "get {}",
    "module": "get a spare {} module",
}
_SETTING = {  # for a key that is true, and for one that is false
    "dark": ("dark", "light"),
    "network": ("on the network", "cut off from the network"),
    "charging": ("the ration can be drawn", "no ration"),
    "outside": ("in the Zone", "in the Collective"),
    "range": ("{} range", ""),
    "cover": ("cover: {}", ""),
}


def check_in_words(check: Check) -> str:
    """Return what is rolled for a check.

    >>> check_in_words(Check(program="Repair", modification=-2, assumed=("modification",)))
    'Repair −2 (assumed)'
    """
    roll = _marked(_roll(check.program, check.modification), check, "program", "modification")
    resisted = f"’s {check.resists}" * bool(check.resists)
    return roll + _marked(f" against {check.against}{resisted}", check, "against", "resists") * bool(check.against)


def effects_in_words(effects: Effects | None) -> list[str]:
    """Return a phrase for each thing that some effects do.

    >>> effects_in_words(Effects(avoid="Move", fall=3, clock="Flooding"))
    ['Move or fall 3 yards', 'Flooding moves on by 1']
    """
    if not effects:
        return []
    phrases = [_to_each(effects, key) for key in _TO_EACH if getattr(effects, key)]
    if effects.avoid and phrases:
        roll = _marked(_roll(effects.avoid, effects.avoid_modification), effects, "avoid", "avoid_modification")
        phrases = [f"{roll} or {' and '.join(phrases)}"]
    once = [(f"{name} starts", ["start"]) for name in effects.start]
    if effects.clock:
        once += [(f"{effects.clock} moves {'back' if effects.by < 0 else 'on'} by {abs(effects.by)}", ["clock", "by"])]
    once += [(f"{name} stops", ["stop"]) for name in effects.stop]
    if effects.dark is not None:
        once += [("it goes dark" if effects.dark else "the light comes back", ["dark"])]
    if effects.hours:
        once += [("1 hour passes" if effects.hours == 1 else f"{effects.hours} hours pass", ["hours"])]
    phrases += [_marked(words, effects, *keys) for words, keys in once]
    return [phrase[0].upper() + phrase[1:] for phrase in phrases]


def place_in_words(place: PlacePlan, *, first: bool = False) -> list[str]:
    """Return a phrase for who begins in a place, for its cover, and for each of its ranges.

    >>> place_in_words(PlacePlan(name="the gantry", hidden=("2 Guard Robot",), ranges={"the door": "Long"}))
    ['2 Guard Robot (hidden)', 'Long range from the door']
    """
    return [
        *["the party"] * first,
        *(_marked(line, place, "cast") for line in place.cast),
        *(_marked(f"{line} (hidden)", place, "hidden") for line in place.hidden),
        *[_marked(f"cover: {place.cover}", place, "cover")] * bool(place.cover),
        *(_marked(f"{distance} range from {other}", place, "ranges") for other, distance in place.ranges.items()),
    ]


def _to_each(effects: Effects, key: str) -> str:
    value = getattr(effects, key)
    words = "get a random module" if (key, value) == ("module", ANY_MODULE) else _TO_EACH[key].format(value)
    details = {
        "attribute": key in ("damage", "virus") and effects.attribute and f" in {effects.attribute.label}",
        "cause": key in ("damage", "explosion") and effects.cause and f" from {effects.cause}",
        "ignores_armor": key == "damage" and effects.ignores_armor and ", ignoring armor",
    }
    given = {detail: phrase for detail, phrase in details.items() if phrase}
    return _marked(words + "".join(given.values()), effects, key, *given)


def _roll(program: str, modification: int) -> str:
    return f"{program} {signed(modification)}" if modification else program


def _marked(words: str, table: Written, *keys: str) -> str:
    return words + " (assumed)" * any(key in table.assumed for key in keys)


# The command


def opened(name_or_file: str) -> Adventure:
    """Return the adventure in a file, checked with its pictures, or else ours of this title or file name."""
    if not (path := Path(name_or_file)).is_file():
        for title, adventure in shipped().items():
            if fold(name_or_file).removeprefix("the") == fold(title).removeprefix("the"):
                return adventure
        stems = {fold(name): ours for ours in FOLDER.glob("*.toml") for name in (ours.stem, ours.name)}
        if fold(name_or_file) not in stems:
            what = f"{path} is a folder. Name the .toml file in it" if name_or_file and path.is_dir() else ""
            what = what or f"There is no file and no adventure called “{name_or_file}”"
            raise Refusal("\n  ".join([f"{what}. These come with the workbook:", *shipped()]))
        path = stems[fold(name_or_file)]
    try:
        return bundles.read(path, prepare=lambda content: prepared(content).content).adventure
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from refusal


def outline_json(adventure: Adventure) -> dict[str, object]:
    """Return every key of an adventure, with its `remarks`. Each scene has a `cast` and `checks`, even if empty."""
    lists = ("cast", "hidden", "places", "checks", "hazards", "loot", "leads_to")
    table = adventure.model_dump(mode="json", exclude_defaults=True)
    scenes = [scene | {key: scene.get(key, []) for key in lists} for scene in table.get("scenes", ())]
    return table | {"scenes": scenes, "remarks": list(remarks(adventure))}


def outline_text(adventure: Adventure) -> str:
    """Return an adventure's NPCs, clocks and scenes in brief, without its notes."""
    events = sum(scene.event for scene in adventure.scenes)
    counts = {"location": len(adventure.scenes) - events, "event": events, "NPC": len(adventure.npcs)}
    lines = [adventure.title + _page(adventure.page)]
    lines += [", ".join(counted(n, what) for what, n in counts.items()) + "."]
    lines += [f"A work order that raises {adventure.dev.label}."] if adventure.dev else []
    lines += [f"It plays out the key event {adventure.key_event}."] if adventure.key_event else []
    lines += _row(
        "NPCs", [_marked(f"{n}, like {p.like}", p, "like") if p.like else n for n, p in adventure.npcs.items()]
    )
    for name, clock in adventure.clocks.items():
        length = _marked(f"{clock.length} {'turns' if clock.turns else 'segments'}", clock, "turns", "segments")
        lines += _row("Clock", [f"{name}, {length}{', secret' * clock.secret}", *_then("When full", clock.on_full)])
    for number, scene in enumerate(adventure.scenes, 1):
        lines += ["", f"{number}. {scene.name}{' (event)' * scene.event}{_page(scene.page)}", *_scene(scene)]
    said = [line for remark in remarks(adventure) for line in _row("Note", [remark])]
    return "\n".join(lines + [""] * bool(said) + said)


def remarks(adventure: Adventure) -> Iterator[str]:
    """Yield what is no mistake, but may not be what was meant: a keepsake whose name is nearly that of some gear."""
    gear = {fold(name): name for name in book().gear}
    for scene in adventure.scenes:
        for loot in filter(_is_keepsake, scene.loot):
            with suppress(Refusal):
                for near in difflib.get_close_matches(fold(numbered(loot.name)[1]), gear, n=1, cutoff=0.75):
                    yield f"In {scene.name}, “{loot.name}” is no gear, and so is a keepsake. Did you mean {gear[near]}?"


def _is_keepsake(loot: Loot) -> bool:
    return not loot.personal and not as_gear(loot.name, book())


def _scene(scene: ScenePlan) -> Iterator[str]:
    given = {key: value for key in _SETTING if (value := getattr(scene, key)) not in (None, "")}
    yield from _row("Setting", [_marked(_SETTING[key][not v].format(v), scene, key) for key, v in given.items()])
    for key in ("cast", "hidden"):
        yield from _row(
            key.title(), [_marked("; ".join(getattr(scene, key)), scene, key)] if getattr(scene, key) else []
        )
    for place in scene.places:
        about = "; ".join(place_in_words(place, first=place is scene.places[0]))
        yield from _row("Place", [place.name + f": {about}" * bool(about)])
    yield from _row("Cast at", [_marked(scene.cast_at, scene, "cast_at")] if scene.cast_at else [])
    yield from _row("Starts", scene.start)
    yield from _row("Each turn", effects_in_words(scene.each_turn))
    for check in scene.checks:
        roll = check_in_words(check) + ", everyone" * check.everyone + ", in secret" * check.secret
        outcomes = *_then("On success", check.on_success), *_then("On failure", check.on_failure)
        yield from _row("Check", [roll + f": {check.why}" * bool(check.why), *outcomes])
    for hazard in scene.hazards:
        yield from _row("Hazard", _then(hazard.why, hazard) or [hazard.why])
    for loot in scene.loot:
        name = _marked(loot.name, loot, "name") + " (a keepsake)" * _is_keepsake(loot)
        yield from _row("Loot", _then(name, loot) or [name])
    yield from _row("Leads to", scene.leads_to)


def _then(heading: str, effects: Effects | None) -> list[str]:
    phrases = effects_in_words(effects)
    return [f"{heading}: " * bool(heading) + "; ".join(phrases)] if phrases else []


def _row(label: str, parts: Iterable[str]) -> list[str]:
    indent = f"   {label:<10}"
    return textwrap.wrap("; ".join(parts), _WIDTH, initial_indent=indent, subsequent_indent=" " * len(indent))


def _page(page: int | None) -> str:
    return f", page {page}" if page else ""
