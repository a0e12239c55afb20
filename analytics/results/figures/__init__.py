"""The charts of a study's report, drawn from its stored result."""
