"""What researchers read: a package for each report, on the shared parts in `reporting`.

`results` is the seeding study's own. In a package, `measuring` makes a result, `sheets`, `figures`
and `wording` describe it, and `page` gathers them for `admin` and the commands.
"""
