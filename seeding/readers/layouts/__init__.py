"""One module for each way that a release lays out its files. Start at `layout` and `known`."""
