"""The live tagging site: what happens to a data set after its import.

Start at `views/item.py`. Pages read through `browsing.Shelf` and write through `tagging`;
`freezing` turns the import and the live rows into a snapshot for studies and analyses.
"""
