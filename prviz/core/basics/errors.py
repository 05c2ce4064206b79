"""The one exception that bad input raises."""


class PrvizError(ValueError):
    """Bad input. The message is one line that names the cause and the remedy."""
