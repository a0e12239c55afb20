"""Seeding on the live site: prompts, a tag of the week and places in clouds.

Start at `control`. A job chooses the tags (`choosing`), and pages show them (`offers`, `placing`).
"""
