from dataclasses import replace
from itertools import groupby, pairwise

import av
import numpy as np
import pytest
import soundfile
from hypothesis import example, given
from hypothesis import strategies as st

from prosum.transforms.core.records import SAMPLE_RATE
from prosum.transforms.outputs import render
from prosum.transforms.outputs.leveling import level
from prosum.transforms.outputs.reel import GAP, plan_clips, shifts
from prosum.transforms.summary.records import Quotation
from tests.builders import meeting_of, source_of
from tests.outputs.summaries import decoded, heard, summary_of, write_tones

#        0: chosen   1: chosen    2         3: chosen    4: at once   5: chosen
ROWS = [(1, 3, "A"), (3.6, 5, "B"), (6, 8, "A"), (9, 11, "B"), (11, 13, "A"), (15, 17, "B")]
CHOSEN = [0, 1, 3, 5]


def highlights(recording, rows=ROWS, chosen=CHOSEN):
    summary = summary_of(rows, chosen, "audio", source=source_of(recording))
    return summary, render(summary)["highlights.mp3"]


def clips_of(summary):
    return plan_clips(summary.meeting, summary.shown)


def decibels(samples):
    return 20 * np.log10(samples.std())


def test_each_chosen_utterance_is_whole_and_where_the_page_expects_it(tmp_path):
    summary, mp3 = highlights(write_tones(tmp_path / "a.wav", ROWS))
    sounding = heard(decoded(mp3))
    for index, shift in shifts(clips_of(summary)).items():
        frames = np.flatnonzero(sounding == index)
        expected = np.add(ROWS[index][:2], shift)
        assert (frames[0] / 100, (frames[-1] + 1) / 100) == pytest.approx(expected, abs=0.02)
    assert (sounding == 2).sum() == 0
    assert (sounding == 4).sum() <= 1  # it follows with no pause


def test_neighbours_keep_their_own_pause_and_passages_get_a_gap(tmp_path):
    _, mp3 = highlights(write_tones(tmp_path / "a.wav", ROWS))
    runs = groupby(heard(decoded(mp3)) < 0)
    pauses = [len(list(frames)) / 100 for silent, frames in runs if silent]
    assert pauses[1] == pytest.approx(0.6, abs=0.03)
    assert GAP <= min(pauses[2:]) <= max(pauses[2:]) <= 1.05


def test_a_word_that_outlasts_its_transcript_time_is_not_clipped(tmp_path):
    recording = write_tones(tmp_path / "a.wav", [(0.88, 3.2)])
    _, mp3 = highlights(recording, [(1, 3)], [0])
    assert (heard(decoded(mp3)) == 0).sum() >= 230


@pytest.mark.parametrize("seconds", [0.3, 1, 5])
@pytest.mark.parametrize("pause", [0, 0.1, 0.25])
def test_speech_that_no_row_names_is_not_heard(tmp_path, seconds, pause):
    resumes = 3 + seconds + 2 * pause
    spoken = [(1, 3), (3 + pause, resumes - pause), (resumes, resumes + 2)]
    _, mp3 = highlights(write_tones(tmp_path / "a.wav", spoken), spoken[::2], [0, 1])
    sounding = heard(decoded(mp3))
    assert (sounding == 1).sum() == 0
    assert min((sounding == 0).sum(), (sounding == 2).sum()) >= 195


def test_no_margin_or_join_reaches_into_a_removed_stretch(tmp_path):
    # So short that, but for the edit, it would pass for the end of the word before it.
    spoken = [(1, 3), (3, 3.15), (3.6, 5)]
    source = source_of(write_tones(tmp_path / "a.wav", spoken))
    meeting = replace(meeting_of(spoken[::2], source), removed=((3, 3.5), (0, 0.95)))
    summary = summary_of(meeting, [0, 1], "audio")
    assert [(clip.start, clip.end) for clip in clips_of(summary)] == [(0.95, 3), (3.5, 5.3)]
    assert set(heard(decoded(render(summary)["highlights.mp3"]))) == {-1, 0, 2}


def test_an_outcome_is_heard_though_the_budget_left_it_out(tmp_path):
    summary = summary_of(
        ROWS, [0], "audio", source=source_of(write_tones(tmp_path / "a.wav", ROWS))
    )
    summary = replace(summary, actions=(Quotation((2,), 6, 8, "A", "I will."),))
    assert set(heard(decoded(render(summary)["highlights.mp3"]))) == {-1, 0, 2}


def test_speakers_30_db_apart_come_out_even(tmp_path):
    recording = write_tones(tmp_path / "a.wav", ROWS, [0.6, 0.02, 0.1, 0.02, 0.02, 0.3])
    samples = decoded(highlights(recording)[1])
    frames = samples[: len(samples) // 160 * 160].reshape(-1, 160)
    levels = [decibels(frames[heard(samples) == index]) for index in CHOSEN]
    assert levels == pytest.approx([-20] * 4, abs=1)


def test_a_cut_through_sound_makes_no_click():
    hum = (0.3 * np.cos(np.arange(32_077) * 2 * np.pi * 50 / SAMPLE_RATE)).astype(np.float32)
    for speech in ([(0, 0, 2.005, 2.005)], [(0, 0.2, 1.7, 2)]):
        steps = np.abs(np.diff(level(hum, np.array(speech)), prepend=0, append=0))
        assert steps.max() < 0.005  # the hum itself moves 0.003 a sample


def test_a_bang_in_quiet_speech_does_not_clip_and_silence_stays_silent():
    samples = np.random.default_rng(0).normal(0, 0.003, 80_000).astype(np.float32)
    samples[40_000] = 0.9
    leveled = level(samples, np.array([(0, 0, 5, 5)]))
    assert np.abs(leveled).max() <= 0.81
    assert decibels(leveled[:30_000]) == pytest.approx(-20, abs=0.5)
    assert not level(np.zeros(8000, np.float32), np.array([(0, 0.1, 0.4, 0.5)])).any()


@pytest.mark.parametrize("rows", [[(0, 0.02)], [(1, 1)], [(2.5, 4.4)], [(0, 3), (1, 2)]])
def test_odd_utterances_still_give_a_file_of_the_planned_length(tmp_path, rows):
    recording = write_tones(tmp_path / "a.wav", [(0, 3)])
    summary, mp3 = highlights(recording, rows, range(len(rows)))
    last = clips_of(summary)[-1]
    seconds = len(decoded(mp3)) / SAMPLE_RATE
    assert seconds == pytest.approx(last.until, abs=0.001)


def test_the_file_is_small_repeatable_and_has_none_of_the_sources_tags(tmp_path):
    samples, _ = soundfile.read(write_tones(tmp_path / "a.wav", ROWS))
    with soundfile.SoundFile(tmp_path / "a.flac", "w", SAMPLE_RATE, 1) as file:
        file.title = "Confidential"
        file.write(samples)
    _, mp3 = highlights(tmp_path / "a.flac")
    assert mp3 == highlights(tmp_path / "a.flac")[1]
    assert b"Confidential" not in mp3
    (tmp_path / "h.mp3").write_bytes(mp3)
    with av.open(tmp_path / "h.mp3") as container:
        assert container.metadata == {}
        assert len({packet.size for packet in container.demux() if packet.size}) == 1
    assert len(mp3) / (len(decoded(mp3)) / SAMPLE_RATE) < 4200


def test_a_meeting_chosen_whole_is_decoded_a_few_minutes_at_a_time():
    rows = [(10 * n, 10 * n + 10) for n in range(360)]
    assert max(clip.end - clip.start for clip in clips_of(summary_of(rows, range(360)))) < 135


@given(st.lists(st.tuples(st.floats(0, 60), st.floats(0.05, 8), st.booleans()), min_size=1))
@example([(19.25, 8, True), (27.5, 1, False)])
def test_clips_hold_every_chosen_utterance_once_and_little_else(turns):
    turns = sorted(turns)
    rows = [(start, start + seconds) for start, seconds, _ in turns]
    chosen = [index for index, turn in enumerate(turns) if turn[2]]
    clips = clips_of(summary_of(rows, chosen or [0]))
    assert [index for clip in clips for index in clip.indices] == (chosen or [0])
    assert all(a.start <= b.start and a.offset < b.offset for a, b in pairwise(clips))
    times = np.arange(0, 70, 0.01)

    def covered(spans, margin=0.0):
        inside = [(start - margin <= times) & (times <= end + margin) for start, end in spans]
        return np.any([times < 0, *inside], axis=0)

    played = covered([(clip.start, clip.end) for clip in clips])
    wanted = [rows[index] for index in chosen or [0]]
    assert played[covered(wanted)].all()
    assert not (played & covered(rows, margin=-0.001) & ~covered(wanted, margin=0.081)).any()
