"""What happens to a meeting, in layers. pyproject.toml gives their order."""

import ast
import sys
from functools import wraps
from threading import RLock
from typing import Any

_parse, _parsing = ast.parse, RLock()


@wraps(_parse)
def _parse_in_turn(*arguments: Any, **options: Any) -> Any:
    with _parsing:
        return _parse(*arguments, **options)


# Older Pythons now and then raise SystemError when two threads parse at once (CPython's gh-106905).
# NumPy parses the header of every array that it loads, and other libraries parse when imported.
if sys.version_info < (3, 11, 8):
    ast.parse = _parse_in_turn
