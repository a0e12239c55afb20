"""Invitations and reminders. Start at `control`, which has all that a researcher can do.

`recipients` writes a row for each person, `letters` words it, `sending` takes the rows in turn,
and `smtp` talks to the mail server.
"""
