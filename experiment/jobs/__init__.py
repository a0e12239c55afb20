"""Background jobs, each a row. Start at `queue.enqueue`; `worker` finds what is due, and
`runner` runs it.
"""
