"""Reviewing proposals to weed and merge tags. Start at `proposing`, then `reviewing`."""
