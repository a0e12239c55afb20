"""A study's data as pseudonymous files. `tables` says what leaves, and `writing` makes it."""
