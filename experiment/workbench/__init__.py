"""What the researchers' pages in the admin are built from. Start at `model_admin` and `pages`."""
