"""Adventures as data: what is written in one, the files that hold them, and how far one has been played."""

from mechatron.adventure.shipped import shipped
from mechatron.adventure.written import Adventure, Check, Clock, Effects, Hazard, Loot, Person, PlacePlan, ScenePlan

__all__ = ["Adventure", "Check", "Clock", "Effects", "Hazard", "Loot", "Person", "PlacePlan", "ScenePlan", "shipped"]
