"""What the researchers' pages in the admin are built from."""
