"""Rolling a robot's attributes, and its systems through the four tables."""

from mechatron import limits
from mechatron.companions.exp.robot import Branch, Robot, System, TableName
from mechatron.companions.exp.rules import RAMMING, RULES, Result
from mechatron.companions.typed import replaced
from mechatron.dice import Note, Option, Procedure
from mechatron.dice.procedure import confirm, pick
from mechatron.rulebook.names import find


def roll_attributes(robot: Robot) -> Procedure[Robot]:
    """Roll a prime and a score for each attribute, and return the robot with them."""
    primes, scores = {}, {}
    for name, by_prime in RULES.dice.scores.items():
        primes[name], _ = yield from RULES.dice.prime.roll(robot.name, f"the {name} prime")
        scores[name], roll = yield from by_prime[primes[name] - 1].roll(robot.name, name)
        yield Note(name, f"Prime {primes[name]} rolls {by_prime[primes[name] - 1]}: {scores[name]}.", roll)
    return robot.but(primes=primes, scores=scores)


def generate(robot: Robot, table: TableName) -> Procedure[Robot]:
    """Roll on an attack table, make every roll that follows, and return the robot with the systems added."""
    start = find(table, RULES.tables, "attack table")
    limits.within(len(robot.tree), limits.TABLE_ROLLS, "rolls before a robot rolls again")
    waiting, last = [(0, start)], len(robot.tree) + limits.TABLE_ROLLS
    while waiting and len(robot.tree) < last:
        depth, table = waiting.pop()
        face, roll = yield from RULES.dice.table.roll(robot.name, f"Attack Table {table}")
        result = RULES.tables[table].at(face)
        yield Note(f"Table {table}", f"{result.name}.", roll)
        outcome, more = "", [result.on] * result.rolls
        if (yield from _rerolled(robot, result)):
            outcome, more = "rolled again", [table]
        elif result.system:
            robot, outcome = yield from _gain(robot, result.system, result)
            more = [start] if result.restarts else []
        robot = robot.but(tree=(*robot.tree, Branch(depth=depth, table=table, face=face, outcome=outcome)))
        waiting += [(depth + 1, name) for name in more]
    if waiting:
        yield Note("Limit", f"The chain stops at {limits.TABLE_ROLLS} rolls.")
    if robot.place_of(RAMMING) is None:  # every robot can ram, freely or not
        robot = robot.but(systems=(*robot.systems, (yield from _new(robot, RAMMING, level=0))))
    return robot


def disarm(robot: Robot) -> Robot:
    """Return the robot without its systems and the rolls that gave them."""
    return robot.but(systems=(), tree=())


def _rerolled(robot: Robot, result: Result) -> Procedure[bool]:
    if result.system and RULES.systems[result.system].only_one and robot.place_of(result.system) is not None:
        yield Note(result.name, "It has one already, so this is rolled again.")
        return True
    return result.referee and (yield from _declined())


def _declined() -> Procedure[bool]:
    return confirm("Referee", "Referee’s own", "This one is yours to invent.", "Roll again", no="I will invent it")


def _gain(robot: Robot, name: str, result: Result) -> Procedure[tuple[Robot, str]]:
    place, stacks = robot.place_of(name), RULES.systems[name].stacks
    if place is not None and result.restarts:
        return robot, ""
    if place is not None and stacks:
        system = robot.systems[place].but(level=min(limits.DICE, robot.systems[place].level + result.levels))
        yield Note(name, f"It rises to level {system.level}.")
        return robot.but(systems=replaced(robot.systems, place, system)), f"now level {system.level}"
    system = yield from _new(robot, name, result.levels, result.power)
    return robot.but(systems=(*robot.systems, system)), system.kind.lower()


def _new(robot: Robot, name: str, level: int, power: str | None = None) -> Procedure[System]:
    rules, kind, rounds = RULES.systems[name], "", RULES.systems[name].rounds
    while rules.table and not kind:
        face, roll = yield from RULES.dice.table.roll(robot.name, f"the kind of {name.lower()}")
        row = RULES.kinds[rules.table].at(face)
        yield Note(name, f"{row.name}.", roll)
        kind = "" if row.referee and (yield from _declined()) else row.name
        if row.rounds:
            rounds, roll = yield from row.rounds.roll(robot.name, "its ammunition")
            yield Note(name, f"It holds {rounds}.", roll)
    if rules.first_if_under:
        face, roll = yield from RULES.dice.table.roll(robot.name, f"the kind of {name.lower()}")
        score = robot.scores[rules.first_if_under]
        kind = rules.choices[face >= score]
        yield Note(name, f"{face} against {rules.first_if_under} {score}: {kind.lower()}.", roll)
    elif rules.choices:
        options = {Option(choice.lower(), choice): choice for choice in rules.choices}
        kind = yield from pick(robot.name, name, f"Which kind of {name.lower()}? It cannot change.", options)
    return System(name=name, kind=kind, power=power, level=level, rounds=rounds)
