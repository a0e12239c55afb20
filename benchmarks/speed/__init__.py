"""A module for each feature, whose `run(bench)` times it through each of its interfaces."""
