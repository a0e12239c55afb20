"""Analyses of studies, and their charts."""
