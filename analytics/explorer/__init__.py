"""The tag explorer: every tag's scores, items and standing as a candidate. Start at `scoring`."""
