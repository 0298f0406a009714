"""The quick ways to do a few things in numpy.

A step on a whole row of bytes is some 20 times as quick as a look-up by index. So figures are bytes, a flag is a byte
of 0 or 1, and a rule is mostly played in all of the fights, with a flag that makes it do nothing in some.
"""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mechatron.forecast.outcomes import Counts

Array: TypeAlias = NDArray[Any]
MANY = 1000  # fights, below which a step takes no longer than calling it does
_FEW = 12  # rows, up to which it pays to go through them all rather than look one up
_ORDINALS = np.arange(np.iinfo(np.int8).max, dtype=np.int8)[:, None]
_BYTE, _FLAG, _ZERO = np.dtype(np.int8), np.dtype(np.bool_), np.zeros((), np.int8)  # ready made, which saves time


def flag(holds: Array) -> Counts:
    """Return the result of a comparison as bytes."""
    return holds.view(_BYTE)


def positive(figures: Array) -> Counts:
    """Return flags for the figures that are above 0."""
    return (figures > _ZERO).view(_BYTE)


def some(figures: Array) -> bool:
    """Return whether any of the figures is not 0."""
    return bool(np.count_nonzero(figures) if figures.ndim else figures)


def which(flags: Array) -> Counts:
    """Return the places of the flags that are set."""
    return flags.view(_FLAG).nonzero()[0]


def among(places: Counts, *arrays: Array) -> list[Array]:
    """Return the part of each array that is for these places on its last axis."""
    return [array.take(places, -1) for array in arrays]


def times(amounts: Counts, by: int) -> Counts:
    """Return a product that may be too large for a byte."""
    return amounts if by == 1 else amounts.astype(np.int16) * by


def less(amounts: Counts, by: Counts | int) -> Counts:
    """Return the amounts less `by`, but never below 0. numpy is slow to take the maximum of an array and a number."""
    left = amounts - by
    left *= positive(left)
    return left


def either(rows: Array) -> Array:
    """Return the bits that any of the rows has. If a column has only one figure that is not 0, that is the figure."""
    found: Array = np.bitwise_or.reduce(rows, -2)
    return found


def chosen(row: Counts, rows: int) -> Counts:
    """Return so many rows of flags, with this `row` set in each column."""
    return flag(row == _ORDINALS[:rows])


def first(holds: Array) -> Counts:
    """Return the first row that holds in each column, which one has to. With many columns, `argmax` is far slower."""
    found: Counts = (
        holds.argmax(0).astype(_BYTE)
        if holds.shape[1] < MANY // 10
        else len(holds) - np.maximum.reduce(flag(holds) * _ORDINALS[len(holds) : 0 : -1])
    )
    return found


class Columns:
    """Some objects' attributes as bytes, with a row for each object, so that each goes with any number of fights."""

    def __init__(self, objects: Sequence[object]) -> None:
        self._objects, self._kinds = objects, dict[tuple[int, int], type[Rows]]()

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_"):
            raise AttributeError(name)
        setattr(self, name, column := np.array(list(map(attrgetter(name), self._objects))).T.astype(_BYTE)[..., None])
        return column

    def rows(self, index: Counts, count: int, where: Counts | None, span: slice | None = None) -> "Rows":
        """Return one of the objects for each fight, at this `index` in a `span` of them.

        `where` lists the fights among the `count`, or is None for all of them.
        """
        start, stop = (span.start, span.stop) if span else (0, len(self._objects))
        if not index.ndim:
            start, stop = start + int(index), start + int(index) + 1
        if (start, stop) not in self._kinds:  # a class for each span, which remembers how to find each attribute
            self._kinds[start, stop] = type("Rows", (Rows,), {"_columns": self, "_span": slice(start, stop)})
        return self._kinds[start, stop](index, count, where)


class _Varying:
    """An attribute of `Rows` that differs among its objects. It is worked out for each fight when it is first read."""

    def __init__(self, name: str, column: Array) -> None:
        self._name, self._figures = name, column[..., 0]
        self._usual = usual = np.sort(column, -2)[..., column.shape[-2] // 2, :]
        self._others = [(row, its - usual) for row, its in enumerate(np.moveaxis(column, -2, 0)) if some(its - usual)]

    def __get__(self, rows: "Rows", _: object) -> Array:
        if rows.flags is None:
            figure = self._figures.take(rows.index_in_span, -1)
        else:
            figure = sum((rows.flags[row] * more for row, more in self._others), self._usual)
        setattr(rows, self._name, figure)
        return figure


class Rows:
    """A fighter or a weapon in each of some fights, as a row of the arrays.

    It has the attributes of those objects, each as one number if they all share it, and else with one for each fight.
    """

    _columns: Columns
    _span: slice
    flags: Counts | None = None  # for each row of the span
    _cells: Counts | None = None  # in a flattened array, if there are no flags and more rows than one

    def __init__(self, index: Counts, count: int, where: Counts | None) -> None:
        self.index_in_span, self._count, self._where = index, count, where
        if (size := self._span.stop - self._span.start) > 1:
            if where is None and count > MANY and size <= _FEW:
                self.flags = chosen(index, size)
            else:
                self.index_in_span = index.astype(np.intp, copy=False)
                self._cells = self.row * count + self.fights

    def __getattr__(self, name: str) -> Array:
        column = getattr(self._columns, name)[..., self._span, :]
        shared = column[:, 0] if column.ndim > 2 else column[0, 0]
        setattr(type(self), name, shared if (column == column[..., :1, :]).all() else _Varying(name, column))
        figure: Array = getattr(self, name)
        return figure

    @property
    def row(self) -> Counts:
        if self._span.stop - self._span.start == 1:
            return np.array(self._span.start)
        return self.index_in_span + np.intp(self._span.start)

    @property
    def fights(self) -> Counts:
        return np.arange(self._count) if self._where is None else self._where

    def among(self, places: Counts) -> "Rows":
        """Return the same rows in fewer of the fights."""
        index = self.index_in_span.take(places) if self.index_in_span.ndim else self.index_in_span
        return type(self)(index, self._count, places if self._where is None else self._where.take(places))

    def beside(self, columns: Columns, index: Counts, span: slice | None = None) -> "Rows":
        """Return other rows in the same fights."""
        return columns.rows(index, self._count, self._where, span)

    def column(self, table: Array) -> Array:
        """Return the column that each fight's object has in a table."""
        return table.take(self.row + np.zeros_like(self.fights), -1)

    def read(self, state: Array) -> Array:
        """Return all of an array's rows in these fights."""
        return state if self._where is None else state.take(self._where, -1)

    def get(self, state: Array) -> Array:
        """Return the figure, or the figures, in each fight. This may be a part of the array, and change with it."""
        if self._cells is not None:
            return state.take(self._cells) if state.ndim == 2 else state.reshape(len(state), -1).take(self._cells, -1)
        if self.flags is None and self._where is None:
            return state[..., self._span.start, :]
        if state.ndim > 2:
            return np.array([self.get(each) for each in state])
        return self.read(state[self._span.start]) if self.flags is None else either(state[self._span] * self.flags)

    def lose(self, state: Array, amounts: Array, how: np.ufunc = np.subtract) -> None:
        """Take these amounts off the figure, or the figures, in each fight."""
        if state.ndim > 2:
            for each, amount in zip(state, amounts, strict=True):
                if some(amount):
                    self.lose(each, amount)
        elif self._cells is not None:
            state.ravel()[self._cells] = how(state.take(self._cells), amounts)
        elif self.flags is not None:
            how(state[self._span], amounts * self.flags, out=state[self._span])
        elif self._where is None:
            how(state[self._span.start], amounts, out=state[self._span.start])
        else:
            state[self._span.start][self._where] = how(self.get(state), amounts)

    def mark(self, state: Array, flags: Array) -> None:
        """Set these bits of the figure in each fight."""
        self.lose(state, flags, np.bitwise_or)
