"""Tag relevance for data sets that have no Tag Genome. The method is in docs/relevance.md."""
