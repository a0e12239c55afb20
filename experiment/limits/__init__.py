"""Rate limits. `rates` lists them, `counting` enforces them, and `clients` says who is asking."""
