"""Whether a published study's tags went on being used. Start at `measuring`."""
