"""The report on how well recommenders predict held-out posts. Start at `measuring`."""
