"""Data sets: `importing` makes one from files, `store` keeps its arrays, `tiles` its items' rows.

`genomes`, `judged`, `logs` and `values` each look after one further kind of snapshot.
"""
