import unicodedata

import numpy as np
import pytest
import soundfile

from prosum.discovery import discover
from prosum.transforms import storage
from tests.audio.sounds import save, silence, speech
from tests.discovery.views import meetings, passed_over
from tests.transcripts.writers import word_document

ZOOM = "GMT20260309-150102_Recording"
TEAMS = "Budget review-20260309_150102-Meeting Recording"
LOCAL = "2026-03-09 15.01.02 Budget review 81234567890"
OTHER_VTT = "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n<v Bob>Hello again.\n"
STAMPED = "Ana  0:01\nWe begin it now.\nBen  0:03\nGo on."


def rttm(*recordings):
    return "".join(f"SPEAKER {name} 1 0.5 2.0 <NA> <NA> Ada <NA> <NA>\n" for name in recordings)


def test_a_stem_in_a_folder_is_a_meeting(folder):
    found = discover([folder("a.WAV", "a.vtt", "b.mp3", "c.srt", "deep/er/a.flac", "v1.2.ogg")])
    assert meetings(found) == {
        "a": ["a.WAV", "a.vtt"],
        "b": ["b.mp3"],
        "c": ["c.srt"],
        "deep/er/a": ["a.flac"],
        "v1.2": ["v1.2.ogg"],
    }
    assert not found.failures and not found.passed_over


def test_zoom_cloud_download(folder):
    ends = [".m4a", " (1).m4a", "_1920x1080.mp4", "_gallery_1920x1080.mp4", ".cc.vtt", ".txt"]
    ends += [".transcript.vtt", ".transcript (1).vtt", "newChat.txt", "_separate1.m4a"]
    found = discover([folder(*(ZOOM + end for end in ends))])
    assert meetings(found) == {ZOOM: [f"{ZOOM}.m4a", f"{ZOOM}.transcript.vtt"]}
    assert found.sources[0].date == "2026-03-09T15:01:02+00:00"
    assert len(found.passed_over) == len(ends) - 2
    assert not found.failures


def test_zoom_views_of_different_sizes_hold_the_same_sound(folder):
    files = [(f"{ZOOM}_640x360.mp4", "small"), (f"{ZOOM}_gallery_1920x1080.mp4", "much larger")]
    assert meetings(discover([folder(*files, f"{ZOOM}.txt")])) == {ZOOM: [f"{ZOOM}_640x360.mp4"]}


@pytest.mark.parametrize(
    ("audio", "video"), [("audio1234567890", "video1234567890"), ("audio_only", "zoom_0")]
)
def test_zoom_local_recording(folder, audio, video):
    names = [f"{audio}.m4a", f"{video}.mp4", "chat.txt", "playback.m3u", "recording.conf"]
    found = discover([folder(*(f"{LOCAL}/{name}" for name in names))])
    assert meetings(found) == {f"{LOCAL}/{audio}": [f"{audio}.m4a"]}
    assert (found.sources[0].title, found.sources[0].date) == (
        "Budget review",
        "2026-03-09T15:01:02",
    )


@pytest.mark.parametrize("mixes", [["audio1234567890.m4a", "video1234567890.mp4"], []])
def test_zoom_participants_are_tracks_of_one_meeting(folder, mixes):
    people = ["Audio Record/audioAdaKing11234567890.m4a", "Audio Record/audioBo21234567890.m4a"]
    (source,) = discover([folder(*(f"{LOCAL}/{name}" for name in mixes + people))]).sources
    assert source.id == f"{LOCAL}/audio1234567890"
    assert [track.speaker for track in source.tracks] == ["AdaKing", "Bo"]
    assert len(discover([f"in/{LOCAL}/Audio Record"]).sources) == 1


def test_a_transcript_goes_with_zooms_mix_rather_than_its_participants(folder):
    names = ["audio1234567890.m4a", "video1234567890.mp4", "video1234567890.vtt"]
    found = discover([folder(*names, "Audio Record/audioBo21234567890.m4a")])
    assert meetings(found) == {"audio1234567890": ["audio1234567890.m4a", "video1234567890.vtt"]}


@pytest.mark.parametrize("stem", [TEAMS, f"{TEAMS}-en-US", f"{TEAMS} (1)", "Budget review"])
def test_teams(folder, stem):
    found = discover([folder(f"{TEAMS}.mp4", f"{stem}.vtt")])
    assert meetings(found) == {TEAMS: [f"{TEAMS}.mp4", f"{stem}.vtt"]}
    assert (found.sources[0].title, found.sources[0].date) == (
        "Budget review",
        "2026-03-09T15:01:02",
    )


@pytest.mark.parametrize("stem", [TEAMS, "Budget review"])
def test_a_word_transcript(folder, tmp_path, stem):
    folder(f"{TEAMS}.mp4", f"{stem}.docx")
    (source,) = discover(["in"]).sources
    assert not source.transcript and "not a readable Word document" in source.notes[0]
    (tmp_path / "in" / f"{stem}.docx").write_bytes(word_document(STAMPED))
    assert discover(["in"]).sources[0].transcript.name == f"{stem}.docx"


def test_a_subject_that_fits_two_recordings_is_a_conflict(folder):
    later = TEAMS.replace("0309", "0316")
    found = discover([folder(f"{TEAMS}.mp4", f"{later}.mp4", "Budget review.vtt")])
    assert meetings(found) == {TEAMS: [f"{TEAMS}.mp4"], later: [f"{later}.mp4"]}
    (failure,) = found.failures
    assert failure.kind == "conflict"
    assert all(name in failure.cause for name in (TEAMS, later, "Budget review.vtt"))


@pytest.mark.parametrize(
    ("recording", "others"),
    [
        ("Sync - 2026_03_09 15_01 CET - Recording", ["Sync - 2026_03_09 15_01 CET - Chat.sbv"]),
        ("Sync (2026-03-09 at 15_01 GMT-8)", ["Sync (2026-03-09 at 15_01 GMT-8).sbv"]),
    ],
)
def test_meet(folder, recording, others):
    found = discover([folder(f"{recording}.mp4", *others)])
    assert meetings(found) == {recording: [f"{recording}.mp4"]}
    assert (found.sources[0].title, found.sources[0].date) == ("Sync", "2026-03-09T15:01:00")
    assert list(passed_over(found)) == others


def test_digits_that_are_no_date_give_none(folder):
    assert discover([folder("x-99999999_999999-Meeting Recording.mp4")]).sources[0].date is None


@pytest.mark.parametrize(
    "transcript",
    ["talk.en.vtt", "talk.pt-BR.vtt", "talk.mp3.vtt", "talk_transcript.vtt", "TALK.vtt"],
)
def test_a_late_transcript_changes_neither_id_nor_origin(folder, transcript):
    (before,) = discover([folder("talk.mp3")]).sources
    (after,) = discover([folder(transcript)]).sources
    assert (after.id, after.origin) == (before.id, before.origin)
    assert after.transcript.name == transcript


def test_accents_pair_in_either_unicode_form(folder):
    decomposed = unicodedata.normalize("NFD", "réunion.wav")
    assert meetings(discover([folder(decomposed, "réunion.vtt")])) == {
        "réunion": [decomposed, "réunion.vtt"]
    }


def test_different_recordings_of_one_size_are_not_copies(folder):
    found = discover([folder(("take.wav", "monday "), ("take (1).wav", "tuesday"))])
    assert [source.id for source in found.sources] == ["take", "take (1)"]


def test_one_recording_in_two_formats_or_copies_is_one_meeting(folder):
    found = discover([folder("a.mp4", "a.m4a", "a (1).m4a", "a - Copy.m4a", "a.vtt", "a (1).vtt")])
    assert meetings(found) == {"a": ["a.m4a", "a.vtt"]}
    assert set(passed_over(found)) == {"a.mp4", "a (1).m4a", "a - Copy.m4a", "a (1).vtt"}
    notes = " ".join(found.sources[0].notes)
    assert "a (1).m4a was taken for a copy" in notes and "a.mp4 was taken for the same" in notes


def test_recordings_of_one_size_with_different_transcripts_are_different_meetings(folder):
    found = discover([folder("a.wav", "a.vtt", "a (1).wav", ("a (1).vtt", OTHER_VTT))])
    assert list(meetings(found)) == ["a", "a (1)"]


def test_words_that_look_like_a_language_do_not_pair(folder):
    assert list(meetings(discover([folder("call.wav", "call-to-do.vtt")]))) == [
        "call",
        "call-to-do",
    ]


def test_numbered_files_that_differ_are_different_meetings(folder):
    files = ["Memo.m4a", ("Memo (2).m4a", "other samples"), "b.vtt", ("b (1).vtt", OTHER_VTT)]
    assert list(meetings(discover([folder(*files)]))) == ["Memo", "Memo (2)", "b", "b (1)"]


def test_an_empty_download_gives_way(folder):
    assert meetings(discover([folder(("a.m4a", ""), "a.mp4")])) == {"a": ["a.mp4"]}


@pytest.mark.parametrize(
    "files",
    [
        ["Talk.wav", "talk.wav"],
        ["Talk.wav", "talk.mp3"],
        ["é.wav", unicodedata.normalize("NFD", "é.wav")],
        [f"{ZOOM}.m4a", (f"{ZOOM} (1).m4a", "other samples")],
        ["a.en.vtt", ("a.de.vtt", OTHER_VTT), "a.wav"],
    ],
)
def test_an_ambiguous_choice_names_the_files(folder, tmp_path, files):
    found = discover([folder(*files, "fine.wav")])
    if len(list((tmp_path / "in").iterdir())) <= len(files):
        pytest.skip("this file system cannot hold both names")
    assert list(meetings(found)) == ["fine"]
    (failure,) = found.failures
    assert failure.kind == "conflict"
    assert all((f[0] if isinstance(f, tuple) else f) in failure.cause for f in files[:2])


def test_a_stray_json_or_csv_beside_a_transcript_is_no_ambiguity(folder):
    found = discover([folder("a.wav", "a.json", ("a.csv", "name,joined\nAda,15:01\n"), "a.srt")])
    assert meetings(found) == {"a": ["a.wav", "a.srt"]}
    assert set(passed_over(found)) == {"a.json", "a.csv"}
    assert not found.failures


def test_a_real_table_is_preferred_to_captions(folder):
    assert meetings(discover([folder("a.csv", "a.vtt")])) == {"a": ["a.csv"]}


def test_untimed_prose_is_a_script_only_beside_a_bare_recording(folder):
    found = discover([folder("a.wav", "a.txt", "b.wav", "b.vtt", "b.txt", "c.txt")])
    assert meetings(found) == {"a": ["a.wav", "a.txt"], "b": ["b.wav", "b.vtt"]}
    assert found.sources[0].transcript is None
    assert set(passed_over(found)) == {"b.txt", "c.txt"}


def test_each_recording_gets_its_rows_of_a_shared_rttm(folder):
    shared = ("labels/all.rttm", rttm("a", "b", "c"))
    found = discover([folder("labels/a.wav", "audio/b.wav", shared)])
    assert {s.id: (len(s.tracks), s.transcript_part) for s in found.sources} == {
        "labels/a": (1, "a"),
        "audio/b": (1, "b"),
        "labels/c": (0, "c"),
    }
    assert [s.transcript_part for s in discover(["in/labels/a.wav"]).sources] == ["a"]


def test_hidden_files_are_strays(folder):
    hidden = ["._a.wav", ".DS_Store", "~$a.docx", "__MACOSX/a.wav", ".trash/b.wav"]
    found = discover([folder("a.wav", *hidden)])
    assert meetings(found) == {"a": ["a.wav"]}
    assert set(passed_over(found)) == {"._a.wav", ".DS_Store", "~$a.docx", "__MACOSX", ".trash"}


def test_nothing_is_opened_when_the_names_settle_it(folder, monkeypatch):
    files = ["a.wav", "a.vtt", "b.m4a", "b.mp4", "b.json", "c.wav", "c.rttm"]
    files += ["d.json", "d.vtt", "d.srt", "d.tsv", "d.txt"]
    for reader in ("read_if_present", "read_range"):
        monkeypatch.setattr(storage, reader, lambda *called: pytest.fail(f"opened {called}"))
    assert list(meetings(discover([folder(*files)]))) == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    "table",
    [
        "start,end,topic\n0,600,Welcome\n600,1500,Budget",
        "name,start,end\nAna,0,1800\nBen,20,1790",
        "start,end,text\n0,10,Welcome.\n10,25,The budget.",
    ],
)
def test_an_agenda_or_attendance_does_not_displace_the_transcript(folder, table):
    cues = "".join(f"\n\n00:{n:02}.000 --> 00:{n:02}.900\nWe go on." for n in range(20))
    found = discover([folder(("x.csv", table), ("x.vtt", "WEBVTT" + cues))])
    assert meetings(found) == {"x": ["x.vtt"]}
    assert list(passed_over(found)) == ["x.csv"]


def test_a_table_of_labels_without_text_is_still_preferred(folder):
    found = discover([folder(("x.csv", "start,end,label\n0,600,1"), "x.vtt")])
    assert meetings(found) == {"x": ["x.csv"]}


def test_a_damaged_table_that_gives_way_is_pointed_out(folder):
    (source,) = discover([folder(("x.csv", 'start,end,text\n0,1,"Hi'), "x.vtt")]).sources
    assert source.notes[0].startswith("x.csv was not used: line 2")


def test_text_with_times_is_a_transcript_and_may_be_aligned_too(folder):
    found = discover(
        [folder("a.wav", ("a.txt", STAMPED), ("b.txt", STAMPED), ("chat.txt", STAMPED))]
    )
    a, b = found.sources
    assert (a.transcript.name, a.script, b.transcript.name) == ("a.txt", a.transcript, "b.txt")
    assert passed_over(found) == {"chat.txt": "a chat log"}


DOWNLOAD = "2026.03.09 - 03.01 PM UTC - Garden - {} - 0a1b2c3d-000{}"


@pytest.mark.parametrize(
    ("used", "unused"),
    [
        (["garden.m4a", "garden (transcribed on 09-Mar-2026 15-01-02).srt"], []),
        (["garden.m4a", "Transcript_garden_2026-03-09.vtt"], []),
        (["garden 20260309 audio.m4a", "Garden 2026-03-09 subtitles.vtt"], []),
        (["garden-audio.m4a", "garden_5f3a9c21e0.vtt"], ["garden-video.mp4"]),
        (["garden.mp3", ("garden_otter_ai.txt", STAMPED)], []),
        (
            [DOWNLOAD.format("Audio Only", "1.m4a"), DOWNLOAD.format("Audio Transcript", "3.vtt")],
            [DOWNLOAD.format("Gallery View", "2.mp4"), DOWNLOAD.format("Closed Caption", "4.vtt")],
        ),
    ],
)
def test_a_shared_stem_with_a_role_id_or_date_added(folder, used, unused):
    found = discover([folder(*used, *unused, "other.wav")])
    names = [file if isinstance(file, str) else file[0] for file in used]
    assert list(meetings(found).values()) == [names, ["other.wav"]]
    assert not found.failures


@pytest.mark.parametrize(
    "files",
    [
        ["sync 2026-03-09.wav", "sync 2026-03-16.vtt"],
        ["sync.wav", "sync 2026-03-09.vtt", "sync 2026-03-16.vtt"],
        ["call_5f3a9c21e0.wav", "call_77b0c4d1e2.vtt", "other.wav"],
        ["part 1.wav", "part 2.vtt"],
        ["2026-03-09 15.01 audio 5f3a9c21e0.m4a", "2026-03-09 15.01 audio 77b0c4d1e2.m4a"],
    ],
)
def test_names_that_disagree_stay_apart(folder, files):
    assert len(discover([folder(*files)]).sources) == len(files)


def sounds(tmp_path, **seconds):
    for number, (name, length) in enumerate(seconds.items(), 1):
        soundfile.write(tmp_path / "in" / name, np.full(int(8000 * length), number / 10), 8000)
    return "in"


def test_a_folder_s_only_recording_and_transcript(folder, tmp_path):
    folder("x/audio.mp4", "x/garden.vtt", "x/metadata.json", "y/notes.vtt", "z/notes.vtt")
    found = discover([sounds(tmp_path, **{"y/garden.wav": 2.2, "z/garden.wav": 20})])
    assert [names for names in meetings(found).values() if len(names) > 1] == [
        ["audio.mp4", "garden.vtt"],
        ["garden.wav", "notes.vtt"],
    ]
    assert "z/notes" in meetings(found)
    assert "only transcript in the folder" in found.sources[0].notes[0]


def test_numbered_recordings_of_one_length_are_a_track_per_speaker(folder, tmp_path):
    folder("sync/info.txt", "talks/info.txt")
    lengths = {"sync/1-ana_0.flac": 9, "sync/2-ben.flac": 9, "talks/1-a.wav": 9, "talks/2-b.wav": 4}
    found = discover([sounds(tmp_path, **lengths)])
    assert list(meetings(found)) == ["sync/sync", "talks/1-a", "talks/2-b"]
    assert [track.speaker for track in found.sources[0].tracks] == ["ana", "ben"]


@pytest.mark.parametrize("echo", [0, 0.7])
def test_numbered_recordings_that_talk_at_once_are_parts_and_not_tracks(folder, tmp_path, echo):
    folder("day/info.txt", "sync/info.txt")
    save(tmp_path / "in/day/01-morning.flac", speech(30))
    save(tmp_path / "in/day/02-afternoon.flac", speech(30, 40))
    ana, ben = np.r_[speech(20), silence(10)], np.r_[silence(18), speech(12, 40)]
    save(tmp_path / "in/sync/1-ana.flac", ana)
    save(tmp_path / "in/sync/2-ben.flac", ben + echo * np.roll(ana, 3000))
    assert list(meetings(discover(["in"]))) == ["day/01-morning", "day/02-afternoon", "sync/sync"]


def test_a_voice_memo_is_a_recording(folder):
    assert meetings(discover([folder("memo.qta")])) == {"memo": ["memo.qta"]}


@pytest.mark.parametrize(
    ("name", "date", "is_guess"),
    [
        ("2026-03-26 weekly", "2026-03-26", False),
        ("standup_20260326", "2026-03-26", False),
        ("REC20260326150102", "2026-03-26T15:01:02", False),
        ("Board 26 March 2026", "2026-03-26", False),
        ("March 3rd, 2026 at 3.05 PM", "2026-03-03T15:05:00", False),
        ("Sitzung 3. März 2026", "2026-03-03", False),
        ("2026年3月26日 例会", "2026-03-26", False),
        ("sync 03-26-2026", "2026-03-26", False),
        ("sync 26.03.2026", "2026-03-26", False),
        ("2026.03.09 - 03.01 PM UTC - Garden", "2026-03-09T15:01:00+00:00", False),
        ("Plan for 2026-06-01-20260309_150102-Meeting Recording", "2026-03-09T15:01:02", False),
        ("2026-03-26 weekly/audio", "2026-03-26", False),
        ("2026/03/26/sync", "2026-03-26", False),
        ("sync 03-04-2026", "2026-04-03", True),
        ("260326_1501", "2026-03-26T15:01:00", True),
        ("2026-03-26 on the 2026-06-01 launch", "2026-03-26", True),
        ("backup 2026-03-26/sync", "2026-03-26", True),
        ("release v1.2.10", None, False),
        ("budget 2026", None, False),
        ("call 5520260326", None, False),
        ("ES2004a", None, False),
        ("Omar 12 2026", None, False),
    ],
)
def test_a_date_in_a_name(folder, name, date, is_guess):
    (source,) = discover([folder(f"{name}.wav")]).sources
    assert (source.date, source.date_is_guess) == (date, is_guess)
