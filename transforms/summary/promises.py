"""Who is to do an action, and by when, as far as its English words say."""

from collections.abc import Iterable

import regex

from prosum.transforms.text.sentences import split_sentences

_DAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow)"
_MONTH = (
    r"(?-i:January|February|March|April|May|June|July|August|September|October|November|December)"
)
_ORDINAL = r"(?:\d\d?(?:st|nd|rd|th)?|(?:twenty.)?(?:first|second|third|\w+th))"
_COUNT = r"(?:an?|one|two|three|four|five|six|ten|\d+|(?:a |the next )?(?:few|couple(?: of)?))"
_SPAN = r"(?:day|week|weekend|month|quarter|year|sprint)"
_MEETING = r"(?:call|meeting)"
_HOUR = r"(?:noon|midnight|\d\d?(?::\d\d)? ?[ap]\.?m\b)"
_WHEN = (
    rf"(?:(?:this |next )?{_DAY}(?: (?:morning|afternoon|evening|night))?(?: at {_HOUR})?|today|"
    rf"tonight|this (?:morning|afternoon|evening)|(?:this|(?:the )?next|the coming) {_SPAN}s?|"
    rf"(?:the )?end of (?:the |this |next )?(?:{_SPAN}|{_MONTH}|today|{_DAY})|"
    rf"(?:the )?{_ORDINAL} (?:of )?{_MONTH}|{_MONTH} (?:the )?{_ORDINAL})"
)
DAY = regex.compile(rf"\b(?:{_DAY}|today|tonight|{_MONTH})\b", regex.I)
_DUE = regex.compile(
    rf"\b(?:(?:by|before|until|on|in|later|early) )?"
    rf"(?<!(?:last|since|from|of|about|earlier) ){_WHEN}\b(?!['’])|"
    rf"\b(?:by|before|in) (?:{_MONTH}|{_HOUR})\b|\b(?:with)?in {_COUNT} (?:hour|{_SPAN})s?\b|"
    rf"\b(?:by|before|(?:right |straight )?after) (?:the|this|our) (?:next )?{_MEETING}\b",
    regex.I,
)
_DEADLINE = regex.compile(r"(?:by|before|until) ", regex.I)

_PROMISE = regex.compile(
    r"\b(?:I(?:['’]ll| will| shall| can(?!['’])| need to| have to| plan to|"
    r"(?:['’]m| am) (?:\w+ )?(?:going to|gonna))|let me(?! know)|leave (?:it|that) with me)\b",
    regex.I,
)
_REQUEST = regex.compile(
    r"\b(?:(?:can|could|will|would) you|if you (?:can|could)|please)\b", regex.I
)
_JOINT = regex.compile(
    r"\b(?:we(?:['’]ll| will| can|(?:['’]re| are) going to)|let['’]s)\b", regex.I
)
_NAME = r"(?P<name>\p{Lu}\p{Ll}+)"
_CHARGED = regex.compile(
    rf"\b{_NAME}(?:,? (?i:{_REQUEST.pattern})| (?:will|is going to)\b)|^{_NAME} to\b|"
    rf"(?i:{_REQUEST.pattern})[^.?!]*, {_NAME}[.?]|\b(?i:action(?: item)? for) {_NAME}"
)


def firmness(text: str) -> tuple[bool, bool, bool]:
    """Of a line's sentences, the greatest by this is the one that states its outcome."""
    is_personal = bool(_PROMISE.search(text) or _REQUEST.search(text) or _CHARGED.search(text))
    commits = is_personal or _JOINT.search(text) is not None
    return commits and due_in(text) is not None, is_personal, commits


def stating_sentence(text: str) -> str:
    """The one that states the text's outcome."""
    return max(split_sentences(text), key=lambda each: (firmness(each), len(each)))


def promises(text: str) -> bool:
    """Whether its speaker takes something on."""
    return _PROMISE.search(text) is not None


def charged(text: str, speakers: Iterable[str]) -> str | None:
    """The one speaker whom the text names to do it. Another capitalized word may be no person."""
    named = {found["name"].lower() for found in _CHARGED.finditer(text)}
    matching = [each for each in speakers if named & set(regex.findall(r"\w+", each.lower())[:1])]
    return matching[0] if len(matching) == 1 else None


def due_in(text: str) -> str | None:
    """In the speaker's words. "By Friday" comes before a day that is only mentioned."""
    found = list(_DUE.finditer(text))
    commitments = (pattern.search(text) for pattern in (_PROMISE, _REQUEST, _JOINT, _CHARGED))
    start = min((each.start() for each in commitments if each), default=0)
    deadlines = [each[0] for each in found if _DEADLINE.match(each[0])]
    # "I began on Friday, but I can send it" gives no date, and "On Friday, I'll send it" does.
    promised = [each[0] for each in found if not text[each.end() : start].strip(" ,")]
    return next(iter(deadlines + promised), None)
