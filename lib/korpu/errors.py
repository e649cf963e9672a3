"""The one error type that users see."""


class KorpuError(Exception):
    """Something the user can put right. The message is one line: the cause, then the remedy."""
