"""The report on the network of tags that share items. Start at `measuring`."""
