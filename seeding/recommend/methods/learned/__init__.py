"""Our own recommender: boosted trees that rank candidates. See docs/recommenders.md."""
