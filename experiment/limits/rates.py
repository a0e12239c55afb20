"""Every rate limit, as in docs/operations/security.md. A client may be a class on one network."""

from datetime import timedelta

from experiment.limits.counting import Limit

_MINUTE, _HOUR = timedelta(minutes=1), timedelta(hours=1)

_WRONG = "There have been too many wrong passwords. Try again in ten minutes, or reset yours."
GUESSES_BY_CLIENT = Limit("guesses by client", 50, 10 * _MINUTE, _WRONG)
GUESSES_AT_ACCOUNT_BY_CLIENT = Limit("guesses at account by client", 10, 10 * _MINUTE, _WRONG)
GUESSES_AT_ACCOUNT = Limit("guesses at account", 30, 10 * _MINUTE, _WRONG)
GUESSES_BY_KNOWN_BROWSER = Limit("guesses by known browser", 10, 10 * _MINUTE, _WRONG)

_RESETS = "Many links have been asked for from your network. Try again in an hour."
RESETS_BY_CLIENT = Limit("resets by client", 20, _HOUR, _RESETS)
RESETS_TO_ADDRESS = Limit("resets to address", 1, 5 * _MINUTE, "A link has just been sent.")

JOINS_BY_CLIENT = Limit(
    "joins by client",
    300,
    _HOUR,
    "Many people have just joined from your network. Try again in an hour, or on another network.",
)

MAILS_TO_ADDRESS = Limit(
    "mails to address",
    3,
    _HOUR,
    "We have sent that address several links. Use the latest, or try again in an hour.",
)
MAILS_BY_CLIENT = Limit(
    "mails by client",
    250,
    _HOUR,
    "Many links have been asked for from your network. Try again in an hour, or on another.",
)
MAILS_FROM_SITE = Limit(
    "mails from site", 600, _HOUR, "Too many people are signing in just now. Try again in an hour."
)
WRITES = Limit(
    "writes", 120, 5 * _MINUTE, "That is a lot of changes at once. Try again in five minutes."
)

# Each process counts a bundle ahead, so that reading does not cost a write each time.
CALLS_IN_A_BUNDLE = 100
BUNDLES_BY_KEY = Limit(
    "bundles by key",
    120,
    _MINUTE,
    "This key has made too many requests. Wait for Retry-After, and send events in batches.",
)
