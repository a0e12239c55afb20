"""A site's members: signing in (`sign_in_links`, then `cookies`), moderation and leaving."""
