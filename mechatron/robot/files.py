"""Robot files: JSON in our format or Foundry's, read as people really type and save it."""

import json
import reprlib
from collections import Counter
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from mechatron import limits
from mechatron.refusal import Refusal
from mechatron.robot.document import document_of, robot_of
from mechatron.robot.foundry.reading import is_actor, read_actor
from mechatron.robot.robot import Robot
from mechatron.robot.spelling import respelled
from mechatron.rulebook import Rulebook, book
from mechatron.rulebook.names import file_stem


@dataclass(frozen=True)
class Imported:
    """A robot that `read` found in a file, with the file's format and what did not carry over."""

    robot: Robot
    source: Literal["Mechatron Workbook", "Foundry VTT"]
    remarks: tuple[str, ...] = ()  # what did not carry over


def read(content: bytes | str, rules: Rulebook | None = None) -> Imported:
    """Read the content of a robot file of either format, with every name as the rulebook spells it."""
    if len(content) > limits.FILE_BYTES:
        raise Refusal(f"The limit for a robot file is {limits.FILE_BYTES // 2**20} MB.")
    document = _parsed(content.removeprefix("\ufeff") if isinstance(content, str) else content)
    if not isinstance(document, dict):
        raise Refusal("This is not a robot: it should be a JSON object with a name, a model and a chassis.")
    if is_actor(document):
        robot, remarks = read_actor(document, rules or book())
        return Imported(robot, "Foundry VTT", remarks)
    return Imported(respelled(robot_of(document), rules or book()), "Mechatron Workbook")


def read_file(path: str | PathLike[str], rules: Rulebook | None = None) -> Imported:
    """Read a robot file of either format from disk. A refusal names the file and the cause."""
    try:
        with Path(path).open("rb") as file:
            return read(file.read(limits.FILE_BYTES + 1), rules)
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}.") from error
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from refusal


def load(path: str | PathLike[str], rules: Rulebook | None = None) -> Robot:
    """Return the robot in a file of our format or Foundry's."""
    return read_file(path, rules).robot


def loads(content: bytes | str, rules: Rulebook | None = None) -> Robot:
    """Return the robot in the content of a file of our format or Foundry's.

    >>> text = dumps(Robot.blank().but(name="Tin", model="industrial robot"))
    >>> loads(text).model
    'Industrial Robot'
    """
    return read(content, rules).robot


def dumps(robot: Robot) -> str:
    """Return the text of a robot's file, in our own format."""
    return json.dumps(document_of(robot), ensure_ascii=False, indent=2) + "\n"


def file_name(robot: Robot, suffix: str) -> str:
    """Return a file name made from the robot's name, with a suffix such as `.json`."""
    return file_stem(robot.name, "robot") + suffix


def _parsed(content: bytes | str) -> Any:
    try:
        return json.loads(content, object_pairs_hook=_table)
    except json.JSONDecodeError as error:
        raise Refusal(f"This is not JSON: {_cause(error)} at line {error.lineno}, column {error.colno}.") from error
    except UnicodeDecodeError as error:
        raise Refusal("This is not UTF-8 or UTF-16 text. Save it as UTF-8.") from error
    except RecursionError as error:
        raise Refusal("This is nested too deeply to be a robot.") from error
    except Refusal:
        raise
    except ValueError as error:
        raise Refusal("This has a number that is too long to read.") from error


def _cause(error: json.JSONDecodeError) -> str:
    """Return what is wrong with some JSON, in plainer words than the parser's for the common slips."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if after.startswith(tuple("“”‘’„")):
        return 'it has a curly quote where JSON needs a straight one (")'
    if before.endswith(",") and after.startswith(("}", "]")):
        return "it has a comma before the closing bracket"
    if after.startswith(("//", "/*", "#")):
        return "it has a comment"
    if after.startswith("```"):
        return "it has a Markdown fence (```)"
    return error.msg.lower().removesuffix(" at") if before or after else "it is empty"


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return a JSON object as a dict. A key that is given twice is refused, where `json` would keep the last."""
    if len(table := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise Refusal(f"“{reprlib.repr(key)[1:-1]}” is given twice.")
    return table
