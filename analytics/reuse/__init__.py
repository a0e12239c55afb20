"""The report on tagging habits: reuse, posts per item and tag order. Start at `measuring`."""
