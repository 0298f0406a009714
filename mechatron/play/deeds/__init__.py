"""All that a unit can do, or have done to it, as things stand."""

from contextlib import suppress

from mechatron.dice import Note, Procedure, play
from mechatron.play.conflict import overwatch
from mechatron.play.deeds.deed import Deed, Intent, Particulars
from mechatron.play.deeds.fighting import fighting
from mechatron.play.deeds.rolling import rolling
from mechatron.play.deeds.ruling import ruling
from mechatron.play.deeds.using import using
from mechatron.play.stage import Actor, Foiled, Stage
from mechatron.refusal import Refusal
from mechatron.rulebook.names import fold

__all__ = ["Deed", "Intent", "Particulars", "deed_of", "deeds", "do", "rehearse"]


def deeds(actor: Actor) -> dict[str, Deed]:
    """By key. One that is listed may still be refused, with the reason."""
    return {deed.key: deed for listing in (fighting, rolling, using, ruling) for deed in listing(actor)}


def deed_of(actor: Actor, key: str) -> Deed:
    """The deed with this key, however it is typed, or a refusal."""
    known = deeds(actor)
    if deed := known.get(key) or next((deed for deed in known.values() if fold(deed.key) == fold(key)), None):
        return deed
    raise Refusal(f"“{key}” is not something that {actor} can do now.")


def do(actor: Actor, key: str, intent: Intent) -> Procedure[None]:
    """Enemies on overwatch may shoot first, once the deed is known to be legal. That can leave it impossible."""
    if deed_of(actor, key).provokes and overwatch.watchers(actor):
        rehearse(actor, key, intent)
        yield from overwatch.interrupt(actor)
        try:
            rehearse(actor, key, intent)
        except Refusal as why_not:
            yield Note.of(overwatch.RULE, "interrupted", who=actor, reason=str(why_not))
            return
    yield from _play(actor, key, intent)


def _play(actor: Actor, key: str, intent: Intent) -> Procedure[None]:
    deed = deed_of(actor, key)
    return deed.play(deed.particulars(actor, intent))


def rehearse(actor: Actor, key: str, intent: Intent) -> None:
    """Refuse a deed that is not legal, and change nothing."""
    with suppress(Foiled):
        play(_play(Stage(actor.stage.scene)[actor.id], key, intent))
