"""Files that must last, in the home or in a bucket. Start at `files`; `base` is the interface
that `home` and `bucket` implement.
"""
