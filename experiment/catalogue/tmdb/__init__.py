"""Filling tiles from The Movie Database. Start at `filling`, the job that `page` starts."""
