"""Researchers' accounts: `views` signs them in, and `permissions` says what they may do."""
