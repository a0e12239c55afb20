"""Studies with simulated people. `participants` answers pages; `studies` repeats whole studies."""
