"""A robot in play: its programs, the map, and any reprogramming that is under way."""

from typing import Annotated, Self

from pydantic import model_validator

from mechatron import limits
from mechatron.companions.inquisitor import interpreter, reprogramming, robots
from mechatron.companions.inquisitor.checker import runnable
from mechatron.companions.inquisitor.field import Field
from mechatron.companions.inquisitor.interpreter import Run, Tabletop
from mechatron.companions.inquisitor.language import Program
from mechatron.companions.inquisitor.reprogramming import Job
from mechatron.companions.inquisitor.robots import SAMPLES, Characteristic, Listing, Robot
from mechatron.companions.inquisitor.rules import RULES
from mechatron.companions.typed import at_most, item
from mechatron.dice import Note, Procedure
from mechatron.refusal import Refusal
from mechatron.rulebook.values import Value


class Work(Value):
    """A reprogramming that is under way: the job, the new program, and who is doing it."""

    job: Job
    program: Listing
    stranger: bool = False  # not its controller
    attacked: bool = False  # by the robot


class Game(Value):
    """A robot, the map that it is on, and how far its program has got."""

    robot: Robot
    field: Field
    on_map: bool = True  # or else on a real table
    run: Run = Run()
    work: Work | None = None
    programs: Annotated[tuple[Listing, ...], at_most(limits.PROGRAMS, "programs of your own")] = ()

    @classmethod
    def example(cls) -> Self:
        return cls.model_validate(RULES.example)

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if self.program:
            item(self.program.instructions, self.run.place or 0, "place in the program")
        if self.work:
            runnable(self.work.program.source)
        return self

    @property
    def program(self) -> Program | None:
        return runnable(self.robot.program.source) if self.robot.program else None

    @property
    def listings(self) -> tuple[Listing, ...]:
        """The sample programs, then the user's own. Rules name a program by its index here."""
        return SAMPLES + self.programs

    @property
    def step(self) -> int | None:
        """The number of the program's next step, or None if it has stopped."""
        return self.program.instructions[self.run.place].step if self.program and self.run.place is not None else None

    @property
    def stopped(self) -> str | None:
        """Why the robot will not take a turn."""
        if self.robot.state != "running":
            return (
                "Its operating system is gone." if self.robot.state == "ruined" else "It is down until it is rebooted."
            )
        if not self.robot.program:
            return "It has no program."
        return "Its program has stopped." if self.run.place is None else None

    def __str__(self) -> str:
        listings = dict.fromkeys([*filter(None, [self.robot.program]), *self.programs])
        return "\n\n".join([str(self.robot), *(f"# {each.name}\n{each.source.strip()}" for each in listings)])


def install(game: Game, program: int) -> Game:
    """Return the game with the listing at this index installed. That is done before play, and so takes no test."""
    listing = item(game.listings, program, "program")
    runnable(listing.source)
    robot = game.robot.but(program=listing, sleek=False, state="running")
    return game.but(robot=robot, run=Run(), work=None, field=game.field.revived())


def advance(game: Game, whole_turn: bool = False) -> Procedure[Game]:
    """Roll a new turn's actions if the last turn is over, or else take one step. `whole_turn` plays all of a turn."""
    if game.stopped or not (program := game.program):
        raise Refusal(game.stopped)
    run, field = game.run, game.field
    if not run.actions:
        run = run.but(actions=(yield from robots.actions(game.robot)), turn=run.turn + 1, idle=())
        field = field.but(trail=())
        if not whole_turn:
            return game.but(run=run, field=field)
    while run.actions and run.place is not None:
        if game.on_map:
            run, field = yield from interpreter.step(program, game.robot, run, field)
        else:
            run, _ = yield from interpreter.step(program, game.robot, run, Tabletop())
        if not whole_turn:
            break
    return game.but(run=run, field=field)


def take_a_hit(game: Game) -> Procedure[Game]:
    """Roll where the robot is hit, and note its armour there. The game is returned unchanged."""
    yield from robots.hit(game.robot)
    return game


def self_repair(game: Game) -> Procedure[Game]:
    """Roll the robot's Toughness test to repair itself. The game is returned unchanged."""
    yield from robots.repair(game.robot)
    return game


def haywire(game: Game) -> Procedure[Game]:
    """Shut the robot down, or reboot it if it is already down."""
    robot = game.robot
    if robot.state == "ruined":
        raise Refusal(game.stopped)
    down = robot.state == "running"
    yield Note("Haywire", f"{robot.name} shuts down." if down else f"One action reboots {robot.name}.")
    return game.but(robot=robot.but(state="haywired" if down else "running"), run=game.run.but(actions=0))


def begin_work(
    game: Game, program: int, sagacity: Characteristic, programmer: bool = False, stranger: bool = False
) -> Procedure[Game]:
    """Have someone of this Sagacity start to reprogram the robot with the listing at this index."""
    if game.robot.state == "ruined":
        raise Refusal(game.stopped)
    listing = item(game.listings, program, "program")
    job = Job(sagacity=sagacity, programmer=programmer, steps=len(runnable(listing.source).steps))
    hostile = " The robot takes that as a hostile act." if stranger else ""
    yield Note("Reprogramming", f"Someone in base contact sets out to install {listing.name}.{hostile}")
    return game.but(work=Work(job=job, program=listing, stranger=stranger))


def work_on(game: Game, actions: int | None = None) -> Procedure[Game]:
    """Make the reprogramming's next test. Or spend `actions` on typing the program in or, after that, checking it."""
    if not (work := game.work):
        raise Refusal("Nobody is reprogramming it.")
    if work.attacked:
        raise Refusal("Nobody can reprogram a robot that is attacking them.")
    if actions is None:
        job = yield from reprogramming.test(work.job)
    else:
        job = yield from (reprogramming.type_in if work.job.stage == "type" else reprogramming.check)(work.job, actions)
    game = game.but(work=work.but(job=job))
    if job.stage == "erase":
        return game
    running = job.over and job.stage != "ruined"
    state = "ruined" if job.stage == "ruined" else "running" if running else game.robot.state
    robot = game.robot.but(program=work.program if running else None, sleek=job.stage == "sleek", state=state)
    return game.but(robot=robot, run=Run())
