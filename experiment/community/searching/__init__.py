"""Search by fields, and similar items. Start at `results`."""
