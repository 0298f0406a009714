"""Conflicts, and all else that units do in a scene: rolls, attacks, modules, repairs and hazards."""

from mechatron.play.scene import Conflict, Scene

__all__ = ["Conflict", "Scene"]
