"""The tags worth scoring for each query."""

import numpy as np

from seeding.recommend.methods.learned.cells import Cells, Values, sums


class Candidates:
    """Pairs of a query and a tag, in that order, with a way to read any table at them."""

    def __init__(self, shape: tuple[int, int], sources: list[Cells], barred: Cells) -> None:
        chosen = np.zeros(shape, np.bool_)
        for source in sources:
            chosen[source.row, source.column] = True
        chosen[barred.row, barred.column] = False
        self.query, self.tag = np.divmod(np.flatnonzero(chosen), shape[1])
        # Slot 0 takes whatever is not a candidate.
        self._slots = np.zeros(shape, np.int32)
        self._slots[self.query, self.tag] = np.arange(1, len(self) + 1)

    def __len__(self) -> int:
        return len(self.query)

    def total(self, cells: Cells) -> Values:
        return sums(self._slots[cells.row, cells.column], cells.value, len(self) + 1)[1:]

    def highest(self, cells: Cells, otherwise: float = 0) -> Values:
        values = np.full(len(self) + 1, otherwise, np.float64)
        slots = self._slots[cells.row, cells.column]
        np.maximum.at(values, slots, cells.value.astype(np.float64))
        return values[1:]

    def lowest(self, cells: Cells, otherwise: float) -> Values:
        return -self.highest(cells.holding(-cells.value), -otherwise)

    def relative(self, values: Values) -> Values:
        """As a share of the highest among the same query's candidates."""
        highest = np.full(len(self._slots), 1e-12)
        np.maximum.at(highest, self.query, values)
        return values / highest[self.query]
