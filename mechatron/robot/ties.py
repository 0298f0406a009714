"""Relationships between the players' robots. A campaign keeps them by id, and a file has only the names."""

from collections.abc import Mapping

from mechatron.robot.robot import Relationship, Robot


def tie_to(robot: Robot, other: str, names: Mapping[str, str]) -> Relationship:
    """Return its relationship with another, given by id or by name, or a new one. `names` are the robots', by id."""
    wanted = _tied(Relationship(id=other) if other in names else Relationship(to=other), names)
    return next((tie for tie in tied(robot, names).relationships if tie.key in (other, wanted.key)), wanted)


def with_tie(robot: Robot, new: Relationship, names: Mapping[str, str]) -> Robot:
    """Return the robot with this relationship in place of the old one. It has one buddy, and keeps no empty tie."""
    ties = {tie.key: tie.but(buddy=tie.buddy and not new.buddy) for tie in tied(robot, names).relationships}
    return robot.but(relationships=tuple(tie for tie in (ties | {new.key: new}).values() if tie.text or tie.buddy))


def tied(robot: Robot, names: Mapping[str, str]) -> Robot:
    """Return the robot with an id for each relationship that names another robot, and with their names of today.

    One whose robot has been removed keeps its id and its last name, and so holds again if that robot is restored.
    """
    ties = tuple(_tied(tie, names) for tie in robot.relationships)
    return robot if ties == robot.relationships else robot.but(relationships=ties)


def untied(robot: Robot) -> Robot:
    """Return the robot with names alone, which mean the same in any campaign."""
    return robot.but(relationships=tuple(tie.but(id=None) for tie in robot.relationships))


def _tied(tie: Relationship, names: Mapping[str, str]) -> Relationship:
    id = tie.id or next((id for id, name in names.items() if name and name.casefold() == tie.to.casefold()), None)
    return tie.but(id=id, to=names[id]) if id and id in names else tie
