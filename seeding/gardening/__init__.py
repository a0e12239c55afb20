"""Weeding and merging tags. `finding.py` makes proposals, and `changes.py` applies those accepted.

Each kind of proposal has a module: `variants`, `misspellings`, `personal` and `synonyms`.
"""
