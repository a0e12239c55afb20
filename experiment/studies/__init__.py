"""Studies, from a draft to published tags.

A researcher's side begins in `lifecycle`. A participant's begins in `views`, goes through `steps`
to `tagging`, which stores an answer, and ends in `dealing`, which chooses the next page.
"""
