#!/usr/bin/env python
"""The same program as `tagseed`."""

from experiment.project.cli import main

if __name__ == "__main__":
    main()
