"""One module for each way that a release lays out its files. `layout` says what one provides."""
