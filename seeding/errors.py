"""The one error that users are meant to see."""


class InputError(Exception):
    """A request that cannot be met. The message is shown to the user and names the remedy."""
