"""Our own recommender: boosted trees that rank candidates. Start with `method.py`."""
