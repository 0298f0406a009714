"""Changed copies of frozen values, which keep what has been worked out from them only where it still holds."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache, partial
from typing import Any, Self, TypeVar, overload

T = TypeVar("T")


class cached(cached_property[T]):  # noqa: N801 - a decorator
    """A `cached_property` that takes no lock, and that a copy keeps `despite` a change in any of these fields."""

    def __init__(self, func: Callable[[Any], T], despite: Iterable[str] = ()) -> None:
        super().__init__(func)
        self.despite = frozenset(despite)

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type | None = None) -> T: ...
    def __get__(self, instance: Any, owner: type | None = None) -> Self | T:
        if instance is None:
            return self
        found = instance.__dict__[self.attrname] = self.func(instance)
        return found


def cached_despite(*fields: str) -> Callable[[Callable[[Any], T]], cached[T]]:
    """Return a decorator for a cached property that depends on none of these fields."""
    return partial(cached, despite=fields)


def changed(value: T, fields: Mapping[str, object], about: Iterable[str] = ()) -> T:
    """Return a copy of a frozen value with these fields changed, as `dataclasses.replace` does but with no checks.

    If the change is only `about` some parts of a field, the cached properties are kept or dropped by those.

    >>> from mechatron.dice import Who
    >>> changed(Who("rani", "Rani"), {"enemy": True})
    Who(id='rani', name='Rani', known='whole', enemy=True)
    """
    copy, state = object.__new__(type(value)), value.__dict__.copy()
    state.update(fields)
    for name in _stale(type(value), *(about or fields)):  # type: ignore[arg-type]
        state.pop(name, None)
    object.__setattr__(copy, "__dict__", state)
    return copy


@lru_cache(maxsize=1024)
def _stale(kind: type, *fields: str) -> list[str]:
    """Return the names of a class's cached properties that a change in these fields can make wrong."""
    found = (pair for base in kind.__mro__ for pair in vars(base).items() if isinstance(pair[1], cached_property))
    return [name for name, it in found if not (isinstance(it, cached) and it.despite.issuperset(fields))]
