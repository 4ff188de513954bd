"""How many remembered people are named, and how many strangers, with 25 voices stored.

python -m benchmarks.speakers.naming [MEETINGS]

Everyone who is looked for is held out from the cohort and from the choice of thresholds. They are
remembered from one part of their speech. Another part, of about 30 s, is put into simulated
meetings of four, whose speakers are then found as in a run. Each is tried as someone on the list,
and as a stranger to a list that lacks them. First come real recordings, with no simulated channel.
"""

import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from numpy.random import Generator

from benchmarks.common import audio_folder, decode
from benchmarks.speakers.channels import Channel, drawn, through
from benchmarks.speakers.recordings import HELD_OUT, path_of, recording, speaking, turns_in
from benchmarks.speakers.simulation import people, readers
from prosum.transforms.core.records import SAMPLE_RATE, Floats, Samples, Track, Utterance
from prosum.transforms.speech.speakers.matching import known_by, matches
from prosum.transforms.speech.speakers.prints import clips_of, prints_of, voice_print
from prosum.transforms.storage import stat

_STORED, _PRESENT, _DRAWS = 25, 4, 3
_TALK = 30 * SAMPLE_RATE
Prints = Mapping[str, Floats]


@cache
def _parts() -> dict[str, tuple[Samples, Samples]]:
    """For each person, the speech to remember and the speech to find: two chapters, or halves."""
    sounds = defaultdict(list)
    for name in readers(are_held_out=True):
        path = audio_folder().parent / "voices" / f"{name}.ogg"
        sounds[name.partition("-")[0]].append(decode(path))
    sounds |= {name: [own] for name, own in people(HELD_OUT).items() if len(own) > 2 * _TALK}
    parts = {n: own if own[1:] else np.array_split(own[0], 2) for n, own in sounds.items()}
    return {name: (first[:_TALK], second[-_TALK:]) for name, (first, second) in parts.items()}


def _print(sound: Samples, channel: Channel | None, random: Generator) -> Floats:
    made = voice_print(through(channel, sound, random) if channel else sound)
    assert made is not None
    return made


def _fillers(random: Generator) -> Prints:
    """They fill the list up: the other held-out voices, and then some of the tuning readers."""
    others = {n: own for n, own in people(HELD_OUT).items() if n not in _parts()}
    sounds = others | readers(are_held_out=False)
    return {name: _print(own[:_TALK], drawn(random), random) for name, own in sounds.items()}


def _found(path: Path, turns: list[Utterance]) -> tuple[Prints, dict[str, tuple[str, int]]]:
    """Each found speaker's print; and whom they mostly are, and for how long."""
    found, seconds = turns_in(path), soundfile.info(path).duration
    truth = speaking(turns, seconds)
    shared = {
        str(label): Counter({str(name): (own & said).sum() for name, own in truth.items()})
        for label, said in speaking(found, seconds).items()
    }
    prints = prints_of([Track(stat(str(path)))], clips_of(found))
    return prints, {label: counts.most_common(1)[0] for label, counts in shared.items()}


def _meeting(sounds: Mapping[str, Samples], random: Generator) -> tuple[Samples, list[Utterance]]:
    """Turns of 2 to 8 s, in which no speech repeats."""
    left, parts, turns, at = dict(sounds), [], [], 0
    while names := [name for name in left if len(left[name])]:
        name = str(random.choice(names))
        part, left[name] = np.split(left[name], [round(random.uniform(2, 8) * SAMPLE_RATE)])
        turns.append(Utterance(at / SAMPLE_RATE, (at + len(part)) / SAMPLE_RATE, name))
        parts += [part, np.zeros(round(random.uniform(0.1, 0.8) * SAMPLE_RATE), np.float32)]
        at += len(part) + len(parts[-1])
    return np.concatenate(parts) + random.normal(0, 0.0005, at).astype(np.float32), turns


def _outcomes(
    prints: Prints, whose: Mapping[str, tuple[str, int]], person: str, stored: Prints
) -> Iterator[str]:
    """What becomes of one person when they are on the list, and when they are not."""
    own = [label for label in whose if whose[label][0] == person]
    main = max(own, key=lambda label: whose[label][1], default="")
    others = [name for name in stored if name != person]
    for kind, names in (("listed", [person, *others]), ("stranger", others)):
        clear, doubtful = matches(prints, {n: known_by(stored[n][None]) for n in names[:_STORED]})
        yield kind
        if any(clear.get(label, person) != person for label in own):
            yield f"{kind} misnamed"
        elif main in clear:
            yield f"{kind} named"
        elif main in doubtful:
            yield f"{kind} {'suggested' if doubtful[main] == person else 'missuggested'}"


def _report(title: str, counts: Counter[str]) -> None:
    print(title)
    for key in sorted(key for key in counts if " " in key):
        total = counts[key.split()[0]]
        print(f"  {key:22} {counts[key]:4} of {total:4} {counts[key] / total:6.1%}", flush=True)


def _simulated(count: int, lists: list[Prints], random: Generator) -> None:
    counts = defaultdict[str, Counter[str]](Counter)
    for number in range(count):
        names = [str(name) for name in random.choice(list(_parts()), _PRESENT, replace=False)]
        shared = drawn(random)
        channels = {name: drawn(random) if number % 2 else shared for name in names}
        sounds = {name: through(channels[name], _parts()[name][1], random) for name in names}
        samples, turns = _meeting(sounds, random)
        with tempfile.TemporaryDirectory() as folder:
            soundfile.write(path := Path(folder, "meeting.wav"), samples, SAMPLE_RATE)
            found = _found(path, turns)
        same = {name: _print(_parts()[name][0], channels[name], random) for name in names}
        for name in names:
            counts["the same room, microphone and codec"].update(
                _outcomes(*found, name, {**lists[number % _DRAWS], **same})
            )
            for stored in lists:
                outcomes = list(_outcomes(*found, name, stored))
                counts["another room, microphone, codec and level"].update(outcomes)
    for title, own in counts.items():
        _report(f"Simulated meetings; remembered with {title}", own)


def _real(fillers: Prints, random: Generator) -> None:
    stored = {name: _print(first, None, random) for name, (first, _) in _parts().items()}
    stored, counts = stored | dict(fillers), Counter[str]()
    for name, (_, second) in _parts().items():
        prints = {"": _print(second, None, random)}
        counts.update(_outcomes(prints, {"": (name, 1)}, name, stored))
    _report("The same voices as they were recorded, each alone", counts)
    # Only FEE083 talks alone for long enough in two of the AMI clips.
    counts = Counter()
    for first, second in (("trn06", "trn09"), ("trn09", "trn06")):
        learned = prints_of([Track(stat(str(path_of(first))))], clips_of(recording(first).turns))
        found = _found(path_of(second), recording(second).turns)
        counts.update(_outcomes(*found, "FEE083", stored | learned))
    _report("One AMI voice, from each of two meetings to the other", counts)


def main() -> None:
    random = np.random.default_rng(3)
    fillers = _fillers(random)
    lists: list[Prints] = [
        {n: _print(first, drawn(random), random) for n, (first, _) in _parts().items()}
        | dict(fillers)
        for _ in range(_DRAWS)
    ]
    _real(fillers, random)
    _simulated(int(sys.argv[1]) if sys.argv[1:] else 16, lists, random)


if __name__ == "__main__":
    main()
