"""One file that holds everything stored, and restores on any database and storage.

Start at `making` and `restoring`.
"""
