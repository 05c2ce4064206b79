"""Orange's one-line header, in which a heading such as `cD#kind` gives a column's role and type."""

import re

ROLE_FLAGS = {"c": "class", "m": "meta", "i": "ignore", "w": "weight"}
_TYPE_FLAGS = {"C": "continuous", "D": "discrete", "S": "string", "T": "time"}
# “S#1” and “C# marks” are ordinary headings.
_FLAGGED = re.compile(r"([cmiw]+[CDST]?|[CDST][cmiw]*)#([^\s0-9].*)")


def split_flags(heading: str) -> tuple[set[str], str]:
    """The flags, as the words that Orange's three-line header has for them, and the column's name."""
    flagged = _FLAGGED.fullmatch(heading)
    if flagged is None:
        return set(), heading
    words = ROLE_FLAGS | _TYPE_FLAGS
    return {words[letter] for letter in flagged[1]}, flagged[2]
