"""Uploaded photos as items. `pages` takes an upload, and `adding` turns it into tiles."""
