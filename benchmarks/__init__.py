"""`python -m benchmarks` times every feature; start at `__main__.py`, then any module of `speed`.

`accuracy` holds the studies behind the docs' other figures, and `faults` breaks a running study.
"""
