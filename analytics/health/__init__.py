"""A data set's health report: is the tagging system decaying? Start at `measuring`."""
