"""What a data set's relevance rests on, and how well it agrees with people. Start at `jobs`."""
