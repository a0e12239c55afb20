"""Invitations and reminders: their texts, their sending, and who must not get them."""
