"""How members tag: what makes them reuse a tag (`reuse.py`), and whether the order of a post's tags
matters (`order.py`, `windows.py`)."""
