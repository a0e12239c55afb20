"""Tagging in four fields: what tags mean (`lexicon.py`) and are worth (`value.py`), suggesting them
by field (`suggesting.py`), and searching by them (`search.py`)."""
