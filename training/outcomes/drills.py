"""Synthetic meetings of a few lines, in which the wording decides and the subject never does.

Every frame is filled with every kind of subject, so "we've decided to" counts whatever follows it,
and "we haven't decided whether to" does not.
"""

from collections.abc import Sequence

import numpy as np

from prosum.transforms.core.records import Labels, Meeting, Source, Utterance

# A reply follows a bar. The line that states the outcome is the one with a star, or else the first.
DECISIONS = """We've decided to {change}.; We decided to {change}.; We have decided to
{change}.; We've decided not to {change}.; We've agreed to {change}.; We agreed to {change}.;
It's settled, we {change}.; The decision is to {change}.; Our decision is that we {change}.;
Agreed, we {change}.; Agreed, we'll {change}.; That's decided, we'll {change}.; We all agree
that we {change}.; We're going with {thing}.; We'll go with {thing}.; Let's go with {thing}.;
We're sticking with {thing}.; Let's {change}.|Agreed.; Then let's {change}.|Agreed.; Let's just
{change}.|Agreed, yes.; I suggest we {change}.|Agreed.; We should {change}.|Agreed.; Should we
{change}?|*Agreed.; Let's {change}.|Yes, fine by me.; We'll {change}, and that's final.; No
objections, so we {change}.; The motion to {change} is carried.; The board has approved
{thing}.; {thing} is approved.; We have consensus to {change}.; We won't {change}, that's
decided.; Shall we {change}?|*Yes, agreed.; I propose that we {change}.|*Agreed.; What if we
{change}?|*Yes, let's do that.; How about {day}?|*That's great, let's do that.; Let's meet on
{day}. How about {hour}?|*That's great.; Can we meet on {day}?|How about {hour}?|*Oh, that works
for me.; Decision made, we {change}.; We're agreed that we will {change}.; We've settled on
{thing}.; It is agreed that we {change}."""
ACTIONS = """I'll {task} {when}.; I will {task} {when}.; I'll {task}.; I'll send it {when}.;
I'll do it {when}.; I'm going to {task} {when}.; I can {task} {when}.; {name} will {task}
{when}.; {name} is going to {task} {when}.; {name}, can you {task} {when}?|Sure.; {name}, could
you {task} {when}?|Yes.; Can you {task}?|Sure, no problem.; Could you {task}, {name}?|Yes, will
do.; {name}, please {task} {when}.; Everyone, please {task} {when}.; Action item for {name},
{task}.; Leave it with me, I'll {task}.; Who can {task}?|*I'll take that.; {name} to {task}
{when}.; Let me {task} and get back to you {when}.; You'll have {thing} from me {when}."""
NEITHER = """We haven't decided whether to {change}.; Have we decided to {change}?|Not yet.; We
need to decide whether to {change}.; Today we have to decide on {thing}.; Maybe we could
{change}.|Hm, no.; Should we {change}?|I don't know.; If we decided to {change}, it would cost
more.; We never agreed to {change}.; We couldn't agree on {thing}.; Nothing is decided about
{thing}.; Our rivals decided to {change} years ago.; What if we {change}?|No, that won't work.;
I'd hate to {change}.; It would be hard to {change}.; {thing} was a mess last time.|Agreed.; I
agree that {thing} is expensive.; Let's talk about {thing}.; Let's move on to {thing}.; Let's
start with {thing}.; I'll share my screen and show you {thing}.; I'll start with {thing}.; I'll
come to {thing} in a minute.; I won't be able to {task} {when}.; Did you {task}?|Yes, last
week.; I didn't {task}.; I managed to {task} yesterday.; Can you tell us about {thing}?|Sure.;
Can you see {thing} on my screen?|Yes.; {name}, can you {task}?|No, sorry, I can't.; I'll be
honest, I don't like {thing}.; {name} used to {task}.; Thanks everyone, see you on {day}.;
{thing} will look odd on {day}.; {name} asked me why we would {change}.; Where are we on
{thing}?; {thing} is running late.; Thanks a lot, I'll see you all next week.; We'll see you in
two weeks, bye.; Talk to you on {day}, take care.; If there's nothing else, I will wrap up the
call for today.; We'll end the meeting here for today.; I'll put the link to {thing} in the
chat.; Let me drop {thing} into the chat.; I will give a brief update on {thing} today.; I'll
hand over to {name}.; I'll ask {name} to go first.; I'll go through {thing} now.; Today we will
discuss {thing}.; I'll be away {when}.; {name}, can you take us through {thing}?|Sure.; Please
raise your hand or write in the chat.; I'll have to leave early today.; I'm not sure that I can
{task} {when}.; I'll update you on {thing}, so here is where we are."""
_FILLINGS = {
    "change": """move {thing} to {day}; postpone {thing} until {day}; cancel {thing}; drop {thing};
    keep {thing}; go ahead with {thing}; replace {thing} with {thing}; buy {thing}; close {thing};
    double {thing}; start {thing} in {month}; cut {thing} by half; outsource {thing}; sell {thing};
    hire {name}; offer {name} the job; ship {thing} on {day}; use {thing}; leave {thing} as it is;
    extend {thing}; merge {thing} and {thing}; paint {thing} green; raise the price of {thing}""",
    "task": """send {thing} to {name}; draft {thing}; review {thing}; book {thing}; fix {thing};
    update {thing}; call {name} about {thing}; order {thing}; write up {thing}; check {thing};
    email you {thing}; prepare {thing}; chase {thing}; circulate {thing}; test {thing}; finish
    {thing}; get a quote for {thing}; talk to {name}; look into {thing}; set up {thing}""",
    "thing": "the {noun}; the {noun}; our {noun}; the new {noun}; the {noun} {noun}",
    "noun": """budget; contract; venue; roof; survey; rota; menu; database; logo; trial; audit; van;
    invoice; workshop; lease; syllabus; pump; website; campaign; report; slides; garden; clinic;
    release; tour; grant; server; warehouse; policy; concert; sample; bridge; newsletter; pension;
    kitchen; prototype; timetable; election; harvest; insurance; exhibition; scanner; ferry;
    exam""",
    "when": """by {day}; by {day}; before {day}; on {day}; today; tomorrow; tonight; next week; this
    afternoon; by the end of the week; after this call; before our next meeting; in {month}""",
    "day": """Monday; Tuesday; Wednesday; Thursday; Friday; Saturday; {month}; the third of {month};
    {month} 20th; next quarter""",
    "hour": "two; ten; three PM; nine thirty; noon; four o'clock",
    "month": """January; February; March; April; May; June; July; August; September; October;
    November; December""",
    "name": "Ana; Bo; Carlos; Dev; Elena; Farid; Grace; Hiro; Ivan; Jo; Kate; Liam; Mei; Omar; Sam",
    "opening": "; ; ; ; So; Then; Okay, so; Right; Good, then; All right; And; Yeah,; Well,",
}
_SECONDS_PER_WORD, _TURN = 0.35, 0.5


def _listed(text: str) -> list[str]:
    return [" ".join(each.split()) for each in text.split(";")]


def _filled(frame: str, random: np.random.Generator) -> str:
    while "{" in frame:
        name = frame[frame.index("{") + 1 : frame.index("}")]
        frame = frame.replace(f"{{{name}}}", random.choice(_listed(_FILLINGS[name])), 1)
    return frame


def drill(seed: int, chatter: Sequence[str]) -> Meeting:
    """A few frames, among lines of `chatter` that state no outcome."""
    random = np.random.default_rng(seed)
    lines: list[tuple[str, str | None]] = []
    for _ in range(random.integers(1, 5)):
        lines += [
            (chatter[at], None) for at in random.integers(len(chatter), size=random.integers(3))
        ]
        frames = (DECISIONS, ACTIONS, NEITHER)[random.choice(3, p=(0.3, 0.2, 0.5))]
        said = _filled("{opening} " + random.choice(_listed(frames)), random).split("|")
        stating = (len(said) - 1) * said[-1].startswith("*")
        lines += [
            (text.strip(" *"), frames if at == stating else None) for at, text in enumerate(said)
        ]
    utterances, now, speaker = [], 0.0, 0
    for text, frames in lines:
        speaker += frames is not None or len(text) < 25 or random.random() < 0.7
        start, now = now + _TURN, now + _TURN + _SECONDS_PER_WORD * len(text.split())
        utterances.append(Utterance(start, now, "ABC"[speaker % 3], text))
    decisions, actions = (
        tuple((str(row),) * (frames is kind) for row, (_, frames) in enumerate(lines))
        for kind in (DECISIONS, ACTIONS)
    )
    labels = Labels(np.zeros((0, len(lines)), dtype=bool), None, decisions, actions)
    return Meeting(Source(f"drill-{seed}", ""), tuple(utterances), labels=labels)
