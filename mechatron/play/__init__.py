"""What units do, by the book's chapters: programs, energy, conflict, damage, gear and the world around them."""

from mechatron.play.scene import Conflict, Scene
from mechatron.play.stage import Stage

__all__ = ["Conflict", "Scene", "Stage"]
