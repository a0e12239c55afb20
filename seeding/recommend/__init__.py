"""Tag recommenders. Start with `base.py`, their one interface, and `posts.py`, what they learn
from.

The methods are in `methods/`. `evaluation.py` compares them, and `live.py` serves a site.
"""
