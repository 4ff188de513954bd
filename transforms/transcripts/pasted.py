"""A transcript copied from Teams' window, which brings along what is meant for screen readers.

AR                             initials, where someone has no photo
Ana Reyes
0 minutes 5 seconds0:05        the heading of a run of turns
Ana Reyes 0 minutes 5 seconds  above each turn
"""

import re
from collections import Counter

from prosum.transforms.transcripts.names import could_be_name

_SPELLED_TIME = re.compile(
    r"(?:(?P<name>\S.{0,99}?) +)??(?=\d)(?:(?P<h>\d\d?) (?:hour|heure|hora|stunde)[ns]? ?)?"
    r"(?:(?P<m>\d\d?) minut[a-z]{1,2} ?)?(?:(?P<s>\d\d?) se[ckg][ou]nd[a-z]{0,2} ?)?"
    r"(?<=[a-z ])(?P<clock>\d[\d:]{3,7})?",
    re.IGNORECASE,
)


def with_plain_stamps(lines: list[str]) -> list[str]:
    """The same number of lines, with `Name  0:00:05` above each turn."""
    filled = [at for at, line in enumerate(lines) if line]
    found = {n: m for n, at in enumerate(filled) if (m := _SPELLED_TIME.fullmatch(lines[at]))}
    if not any(match["m"] and match["s"] for match in found.values()):
        return lines
    lines, headed = list(lines), set[str]()
    uses = Counter(match["name"] for match in found.values())
    for n, match in found.items():
        stamp = "{}:{:02}:{:02}".format(*(int(match[unit] or 0) for unit in "hms"))
        name = match["name"]
        if not name and n and (match["clock"] or match["s"] or n + 1 in found):
            if not (uses[lines[filled[n - 1]]] or _is_name(lines[filled[n - 1]])):
                lines[filled[n]] = stamp
                continue
            name, lines[filled[n - 1]] = lines[filled[n - 1]], ""
            headed.add(name)
            if n > 1 and _are_initials(lines[filled[n - 2]], name):
                lines[filled[n - 2]] = ""
        elif not (name in headed or (name and (match["s"] or uses[name] > 1) and _is_name(name))):
            continue  # somebody said "About 5 minutes"
        lines[filled[n]] = f"{name}  {stamp}"
    return lines


def _are_initials(text: str, name: str) -> bool:
    return 0 < len(text) < 4 and set(text) <= set(re.findall(r"\b\w", name.upper()))


def _is_name(text: str) -> bool:
    return could_be_name(text.replace(",", "")) and not text.endswith((".", "?", "!", ","))
