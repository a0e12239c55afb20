"""A study run while its processes are killed and its disk fills. Start at `__main__`."""
