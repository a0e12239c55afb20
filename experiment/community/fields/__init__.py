"""Tagging in four fields: primary object, secondary object, action and colour. Start at `form`."""
