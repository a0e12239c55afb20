"""Any table, however it was saved, as tidy columns of text. Start at `table.read_table`."""
