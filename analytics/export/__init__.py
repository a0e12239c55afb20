"""A study as tidy, pseudonymous tables, with a codebook and a manifest."""
