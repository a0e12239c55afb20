"""The network of tags that share items, after Capocci and Caldarelli. Start with `survey.py`.

`spam.py` and `neighbourhood.py` each stand alone.
"""
