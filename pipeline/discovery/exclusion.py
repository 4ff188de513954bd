"""`--exclude` patterns."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from prosum.discovery.inputs import glob_regex
from prosum.discovery.naming import folded
from prosum.transforms import storage
from prosum.transforms.core.errors import UsageError


class Exclusion:
    """Matches as .gitignore does, ignoring case: a name at any depth, or a path."""

    def __init__(self, patterns: Sequence[str], folders: Sequence[str]) -> None:
        self._base = _common_folder([folded(folder) for folder in folders])
        self._regexes = {pattern: _compile(pattern) for pattern in patterns}
        self.unused = set(patterns)

    def reason(self, paths: Iterable[str], names: Iterable[str] = ()) -> str | None:
        """Why a meeting is left out, given its paths and any other names that it goes by."""
        if not self._regexes:
            return None
        texts = [folded(f"{path}/") for path in paths]
        texts += [folded(f"{self._base}{name}/") for name in names]
        matched = [p for p in self._regexes if any(self._matches(p, text) for text in texts)]
        self.unused.difference_update(matched)
        return f"excluded by {matched[0]}" if matched else None

    def _matches(self, pattern: str, text: str) -> bool:
        anywhere, as_path = self._regexes[pattern]
        if as_path.match(text):
            return True
        # `*private*` says nothing about /private/tmp: folders above the inputs do not count.
        above = len(self._base) if text.startswith(self._base) else 0
        if self._base.endswith(f"/{folded(pattern).strip('/')}/") and above:
            return True
        return any(found.end(1) > above for found in anywhere.finditer(text))


def _common_folder(folders: list[str]) -> str:
    """The folder above all the inputs, or the working folder if they all lie in that."""
    levels = zip(*(folder.split("/") for folder in folders), strict=False)
    common = "".join(f"{names[0]}/" for names in takewhile(lambda n: len(set(n)) == 1, levels))
    working = folded(storage.absolute(".")) + "/"
    return working if common.startswith(working) else common


def _compile(pattern: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    if not pattern.strip():
        raise UsageError("an --exclude pattern is empty: is a variable unset?")

    def either(text: str) -> str:  # "[private]" is likelier a name than a set of letters
        starred = glob_regex(text.replace("[", "[[]"))
        return f"(?:{re.escape(text)}/|{starred}|{glob_regex(text)})"

    spelled = folded(pattern.replace("\\", "/"))
    relative = spelled.removeprefix("./").strip("/")
    absolute = folded(storage.absolute(os.path.expanduser(pattern)))
    as_path = either(absolute) if "*" not in relative.split("/")[0] else "(?!)"
    return re.compile(f"(?<=/)(?=({either(relative)}))"), re.compile(as_path)
