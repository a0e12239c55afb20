"""The report of a trial on the live site. Start at `measuring`."""
