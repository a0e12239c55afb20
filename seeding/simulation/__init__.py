"""Studies with simulated people.

`participants` answers pages, `studies` repeats whole studies, and `planning` sums them up for a
researcher's `design`. Start at `planning`.
"""
