"""A scene as stored documents: one for each of its parts, such as `collective`, and `robot/<id>` and `npc/<id>`."""

from dataclasses import replace

from pydantic import ValidationError

from mechatron.adventure.plot import Plot, Shown
from mechatron.campaign.edits import Edit, between
from mechatron.campaign.journal import NPC, ROBOT, Document
from mechatron.collective import Collective
from mechatron.collective.battle import Battle
from mechatron.collective.settlement import Settlement
from mechatron.collective.story import Story
from mechatron.collective.zone import Zone
from mechatron.play import Conflict, Scene
from mechatron.play.ground import Ground
from mechatron.play.scene import Setting
from mechatron.refusal import Refusal
from mechatron.robot import Npc, Robot
from mechatron.robot.ties import tied
from mechatron.rulebook.house.overlay import laid_over
from mechatron.rulebook.house.rules import HouseRules
from mechatron.rulebook.values import Value, dotted, first_fault

AWAY = "away/"


def to_documents(scene: Scene) -> dict[str, Document]:
    """Return a scene as the JSON documents that are stored, by key."""
    return {key: part.model_dump(mode="json") for key, part in _parts(scene).items()}


def edits_between(stored: dict[str, Document], before: Scene, after: Scene) -> tuple[Edit, ...]:
    """Return the edits that take the stored documents, which read as `before`, to `after`.

    A part that has not changed stays as it is stored, even if today's models would write more keys.
    """
    old, new = _parts(before), _parts(after)
    changed = {
        key: part.model_dump(mode="json") for key, part in new.items() if key not in stored or part != old.get(key)
    }
    try:
        to_scene(changed)
    except Refusal as refusal:  # the rules check no bounds as they go, and what cannot be read cannot even be undone
        raise Refusal(f"That was not done, since it could not have been read back. {refusal}") from refusal
    return tuple(between(stored, {key: stored[key] for key in new if key in stored} | changed))


def with_ties(scene: Scene) -> Scene:
    """Return the scene with each relationship tied to the id of a robot or a met NPC, under its name of today."""
    names = {id: robot.name for id, robot in scene.robots.items()} | scene.plot.met
    return replace(scene, robots={id: tied(robot, names) for id, robot in scene.robots.items()})


def _parts(scene: Scene) -> dict[str, Value]:
    values: dict[str, Value | None] = {"collective": scene.collective, "conflict": scene.conflict}
    values["house_rules"] = scene.rules.house_rules
    values |= {"story": scene.story, "zone": scene.zone, "battle": scene.battle, "settlement": scene.settlement}
    values |= {ROBOT + id: robot for id, robot in scene.robots.items()}
    values |= {NPC + id: npc for id, npc in scene.npcs.items()} | {"setting": scene.setting}
    values |= {AWAY + id: npc for id, npc in scene.away.items()} | {"plot": scene.plot, "shown": scene.shown}
    values["ground"] = scene.ground
    return {key: value for key, value in values.items() if value}


def to_scene(documents: dict[str, Document]) -> Scene:
    """Return the scene that stored documents describe, or refuse if one of them cannot be read."""
    try:
        rules = laid_over(HouseRules(**documents.get("house_rules", {})))
        scene = Scene(
            {key.removeprefix(ROBOT): Robot(**body) for key, body in documents.items() if key.startswith(ROBOT)},
            Collective(**documents["collective"]) if "collective" in documents else Collective.new(rules),
            Conflict(**documents["conflict"]) if "conflict" in documents else None,
            npcs={key.removeprefix(NPC): Npc(**body) for key, body in documents.items() if key.startswith(NPC)},
            setting=Setting(**documents.get("setting", {})),
            rules=rules,
            story=Story(**documents.get("story", {})),
            zone=Zone(**documents["zone"]) if "zone" in documents else None,
            battle=Battle(**documents["battle"]) if "battle" in documents else None,
            settlement=Settlement(**documents["settlement"]) if "settlement" in documents else None,
            away={key.removeprefix(AWAY): Npc(**body) for key, body in documents.items() if key.startswith(AWAY)},
            plot=Plot(**documents.get("plot", {})),
            shown=Shown(**documents.get("shown", {})),
            ground=Ground(**documents.get("ground", {})),
        )
    except ValidationError as error:
        keys, fault = first_fault(error)
        raise Refusal(f"The campaign has a {error.title} that cannot be read: {dotted(keys)}: {fault}.") from error
    return with_ties(scene)
