"""Files to data. Start at `dataset.read_dataset`; `preview` looks before it reads.

`source` finds the files in a folder or zip, `layouts` knows each release's files, `roles` reads
each kind of table (the tag log, details, relevance, usage), and `tables` reads any table's cells.
"""
