"""Filling tiles from The Movie Database."""
