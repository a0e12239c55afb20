"""The JSON API for a tagging site that lives elsewhere. Start at `endpoints`."""
