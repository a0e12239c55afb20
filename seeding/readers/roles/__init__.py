"""One module for each kind of table, whatever release it is in. Start at `applications`."""
