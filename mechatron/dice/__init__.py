"""Pools, rolls, and the procedures and drivers that every rule is made of."""

from mechatron.dice.drivers import Driver, Progress, RandomDice, Script, TypedDice, play, run
from mechatron.dice.notes import Note, Who
from mechatron.dice.pool import Kind, Pool, Source
from mechatron.dice.procedure import Answer, Choice, Dice, Option, Procedure
from mechatron.dice.roll import Die, Roll

__all__ = [
    "Answer",
    "Choice",
    "Dice",
    "Die",
    "Driver",
    "Kind",
    "Note",
    "Option",
    "Pool",
    "Procedure",
    "Progress",
    "RandomDice",
    "Roll",
    "Script",
    "Source",
    "TypedDice",
    "Who",
    "play",
    "run",
]
