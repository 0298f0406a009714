"""What changed between two states of the documents, so that the journal stores no more than that."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Edit(NamedTuple):
    """One change to a JSON value: at the end of `path`, the values `before` were replaced by those `after`.

    In a list they are a run that starts at that index. Under a key there is one value, or none if the key is absent.
    """

    path: tuple[str | int, ...]
    before: list[Any]
    after: list[Any]


def between(before: Any, after: Any, path: tuple[str | int, ...] = ()) -> Iterator[Edit]:
    """Yield the edits that make one JSON object into another.

    >>> list(between({"queue": ["a", "b"], "turn": 1}, {"queue": ["b"], "turn": 1}))
    [Edit(path=('queue', 0), before=['a'], after=[])]
    """
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            if key in before and key in after:
                yield from between(before[key], after[key], (*path, key))
            else:
                yield Edit((*path, key), _under(before, key), _under(after, key))
    elif not (isinstance(before, list) and isinstance(after, list)):
        yield Edit(path, [before], [after])
    elif len(before) == len(after):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from between(*pair, (*path, index))
    else:
        start = _alike(before, after)
        end = _alike(before[start:][::-1], after[start:][::-1])
        yield Edit((*path, start), before[start : len(before) - end], after[start : len(after) - end])


def reverse(edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """Return the edits that take these back."""
    return tuple(Edit(path, after, before) for path, before, after in edits)[::-1]


def applied(value: T, edits: Iterable[Edit]) -> T:
    """Return a value with these edits made. One that does not find what it replaces raises `ValueError`."""
    for edit in edits:
        try:
            value = _applied(value, edit)
        except (LookupError, TypeError) as error:
            raise ValueError(f"nothing stands at {edit.path}") from error
    return value


def _applied(value: Any, edit: Edit) -> Any:
    step, *rest = edit.path
    before, after = edit.before, edit.after
    if rest:
        before, after = [value[step]], [_applied(value[step], edit._replace(path=tuple(rest)))]
    if isinstance(value, list) and isinstance(step, int) and value[step : step + len(before)] == before:
        return [*value[:step], *after, *value[step + len(before) :]]
    if isinstance(value, dict) and isinstance(step, str) and _under(value, step) == before:
        return value | {step: after[0]} if after else {key: inner for key, inner in value.items() if key != step}
    raise LookupError(step)


def _under(table: dict[str, Any], key: str) -> list[Any]:
    return [table[key]] if key in table else []


def _alike(one: list[Any], other: list[Any]) -> int:
    """Return how many items two lists start with in common."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (ours, theirs) in pairs if ours != theirs), min(len(one), len(other)))
