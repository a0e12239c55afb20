"""The report on what tags are about, by WordNet category. Start at `measuring`."""
