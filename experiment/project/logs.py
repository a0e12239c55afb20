import logging
import re

# Tokens are the only runs of 32 hexadecimal digits; a mangled link may hold part of one.
_SECRETS = re.compile(r"(?i)(?<=/s/)\S+|(?<=/welcome/)\S+|(?<=/reset/)\S+|[0-9a-f]{32}")


class RedactingFormatter(logging.Formatter):
    """Keeps the secret part of a link out of the log, tracebacks included."""

    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub("[hidden]", super().format(record))
