"""Suggesting tags to members as they tag, and measuring what they accept.

Start at `tag_box`. A job fits the methods (`fitting`), and pages use the result (`open_fits`).
"""
