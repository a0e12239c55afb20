"""Simulated studies, for trying a design and choosing its size. Start at `simulating`."""
