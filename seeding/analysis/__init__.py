"""What the data shows, before a study and after it.

`monthly` and `health` describe a tag log over time. `inference` says how sure a study's gains are.
`before_after` compares two groups' use of tags, which `lasting` applies to seeded tags.
"""
