"""Seeding on the live site: prompts, a tag of the week and places in clouds."""
