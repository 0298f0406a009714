"""What has been worked out from the latest scenes. A scene stays the same while an action waits for its answers."""

from collections import deque
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from mechatron.play import Scene

T = TypeVar("T")
_latest = deque[tuple[Scene, dict[Hashable, Any]]](maxlen=4)


def kept_with(scene: Scene) -> dict[Hashable, Any]:
    """Return what is kept about this very scene, which may be forgotten at any time."""
    for known, kept in tuple(_latest):
        if known is scene:
            return kept
    _latest.append((scene, kept := {}))
    return kept


def once(scene: Scene, key: Hashable, work_out: Callable[[], T]) -> T:
    """Return what follows from a scene and a key alone, without working it out again."""
    if key not in (kept := kept_with(scene)):
        kept[key] = work_out()
    found: T = kept[key]
    return found
