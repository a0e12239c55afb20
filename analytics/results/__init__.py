"""A seeding study's report: gains, tests between conditions, acceptance and the survey.

`answers` reads the pages, `measuring` makes the result, `keeping` stores it and `page` shows it.
"""
