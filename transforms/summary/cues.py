"""English wording that bears on quoting an outcome. Patterns match tokens joined by spaces."""

import regex

from prosum.transforms.text.english import TIMES

# These say that something is settled, or when, but not what.
NO_SUBJECT = TIMES | frozenset(
    """agree agreed decide decided decision settled approved carried passed sounds works deal plan
    idea perfect excellent cool absolutely happy glad noted note action item leave keep stick ahead
    handle pick send check ask end time soon later asap straight first
    second last motion favour favor unanimously objections objection hearing none problem""".split()
)
# A pronoun or "the same" that stands for something said earlier.
POINTS_BACK = regex.compile(
    r"(?<=\w )\b(?:them|him|(?:it|that|this|those|these)(?: one)?"
    r"(?= (?:by|to|in|into|on|for|at|then|up|out|over|as|and|so|now|today|tomorrow|this|next|"
    r"before|after|with|off|back|later|offline|well|again|once|when|if|because|but)\b|$)|"
    r"the same$|that way)\b|"
    r"\bthat's (?:agreed|decided|settled|the)\b"
)
ASKS = regex.compile(r"\b(?:(?:can|could|will|would) you|shall we|what if|how about|why don't)\b")
PROPOSES = regex.compile(r"\b(?:let's|(?:shall|should) we|we should|i (?:propose|suggest))\b")
DECIDED = regex.compile(
    r"(?<!\b(?:if|once|when|until|unless|whether|have|had|that|what|why|before|after|last \w+) )"
    r"\b(?:(?:we|we've|we have|it's|it is|that's) (?:all |now |just )?(?:decided|agreed)|"
    r"(?:the|our) decision is (?:to|that))\b|^(?:\w+ )?agreed(?= we| we'll| let's)"
)
HOUR = regex.compile(
    r"\b(?:at|how about|say) (?:\d\d?|one|two|three|four|five|six|seven|eight|nine|ten|"
    r"eleven|twelve|noon)\b(?! (?:percent|dollars|of|point)\b)|\bo'clock\b"
)
ARTICLES = frozenset("the a an our my your".split())
PRONOUNS = frozenset("i i'll i'm we we'll we're you you'll you're he she they let's".split())
ASSENT = frozenset(
    """yes yeah yep sure okay ok agreed fine absolutely will can done good great perfect happy
    definitely certainly course sounds works alright carried aye""".split()
)
FIRST_PERSON = frozenset(["i", "i'll", "i'm", "me"])
