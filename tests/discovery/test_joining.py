"""Several recordings as one meeting."""

import numpy as np
import pytest

from prosum.discovery import discover
from prosum.transforms.audio.clips import read_clips
from tests.audio.sounds import RATE, measured, save, speech
from tests.discovery.views import meetings


@pytest.fixture
def recorded(folder, tmp_path):
    def record(*names, seconds=1):
        folder("info.txt")
        for number, name in enumerate(names):
            save(tmp_path / "in" / name, speech(seconds, number * seconds))
        return "in"

    return record


def test_parts_are_joined_in_the_order_of_their_numbers(recorded, folder):
    names = [f"talk part {n}.{'flac' if n == 2 else 'wav'}" for n in range(1, 12)]
    recorded(*names, seconds=1.5)
    found = discover([folder("talk.en.vtt")])
    assert meetings(found) == {"talk": [*names, "talk.en.vtt"]}
    bounds = [(0.5, 3.25), (6, 7), (14, 99)]
    for (start, end), clip in zip(bounds, read_clips(found.sources[0].tracks, bounds), strict=True):
        assert np.array_equal(clip, speech(16.5)[round(start * RATE) : round(end * RATE)])


def test_joined_parts_measure_as_the_whole_does(recorded, tmp_path):
    (source,) = discover([recorded("a (pt 1 of 2).wav", "a (pt 2 of 2).wav", seconds=9.5)]).sources
    parts, whole = measured(source), measured(save(tmp_path / "whole.wav", speech(19)))
    assert (source.id, parts.utterances, parts.seconds) == ("a", whole.utterances, 19)


@pytest.mark.parametrize(
    "names",
    [
        ["a part 1.wav", "a part 3.wav"],
        ["a part 1 of 3.wav", "a part 2 of 3.wav"],
        ["a part 1.wav", "b part 2.wav"],
        ["sept 1.wav", "sept 2.wav"],
        ["a part 1.wav", "a part 2.wav", "a.wav"],
        ["economic.wav", "ecosystem.wav"],
    ],
)
def test_names_that_do_not_make_a_whole_stay_apart(recorded, names):
    assert len(discover([recorded(*names)]).sources) == len(names)


def test_a_part_that_is_excluded_not_asked_for_or_transcribed_is_not_joined(recorded, folder):
    recorded("a part 1.wav", "a part 2.wav")
    alone = {"a part 1": ["a part 1.wav"]}
    assert meetings(discover(["in"], exclude=["a part 2"])) == alone
    assert meetings(discover(["in/a part 1.wav"])) == alone
    assert list(meetings(discover([folder("a part 2.vtt")]))) == ["a part 1", "a part 2"]


def test_a_manifest_numbers_parts(recorded, folder):
    recorded("x.wav", "y.wav")
    rows = "id,recording,part\nm,x.wav,10\nm,y.wav,9\nn,x.wav,1\nn,y.wav,1\n"
    found = discover([folder(("list.csv", rows)) + "/list.csv"])
    assert meetings(found) == {"m": ["y.wav", "x.wav"]}
    assert "one part's number" in found.failures[0].cause


def test_a_microphone_and_the_system_s_sound_are_tracks(recorded):
    recorded("microphone.wav", "system_audio.wav", "a_mic.wav", "a_system.flac", "b mic.wav")
    found = discover([recorded("b system.wav", seconds=9)])
    assert list(meetings(found)) == ["a", "b mic", "b system", "in"]
    assert [track.speaker for track in found.sources[0].tracks] == ["Microphone", "System sound"]
