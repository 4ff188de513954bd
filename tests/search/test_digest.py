"""`prosum digest`. The meetings are invented."""

import base64
import json
import re

import pytest

from prosum.cli import main as cli
from prosum.transforms.core.records import SAMPLE_RATE
from tests.outputs.summaries import decoded, heard, write_tones
from tests.search.archives import MARKUP, rows_of

TOPICS = {
    "hiring": "candidate interview offer salary recruiter onboarding reference",
    "battery": "charger lithium voltage cell drain capacity solar",
    "office": "lease landlord desks parking kitchen rent movers",
}


def talk(topic, tag, count=12):
    """Only its first line names the topic."""
    words = TOPICS[topic].split()
    rest = [
        f"{'AB'[n % 2]}: The {words[n % 7]} and the {words[(3 * n + 1) % 7]} need check {tag}{n}."
        for n in range(1, count)
    ]
    return [f"A: Next we turn to the {topic} plan {tag}.", *rest]


def digest(folder, *options):
    path = folder.root.parent / "digest.json"
    folder.run("digest", *options, "--output", path)
    return json.loads(path.read_text())


def texts(made):
    return [utterance["text"] for utterance in made["utterances"]]


@pytest.fixture
def week(folder):
    for day, topics in enumerate([("hiring", "battery"), ("office", "hiring"), ("battery",)], 2):
        lines = [line for topic in topics for line in talk(topic, f"d{day}x")]
        date = f"2026-03-0{day}"
        folder.add(f"team/{9 - day}", lines, [1, 3, 5, 7], [8], [10], title=f"Day {day}", date=date)
    return folder


def test_wordless_sound_under_anothers_words_is_left_out(folder):
    rows = [(0, 6, "A", "The lease ends in May."), (2, 5, "B", None), (10, 14, "B", None)]
    made = digest(folder.add("a", rows, [0, 1, 2]))
    assert [each["start"] for each in made["utterances"]] == [0, 10]


def test_decisions_come_first_then_next_steps_then_the_chosen_lines(week):
    made = digest(week)
    assert [each["kind"] for each in made["utterances"]] == [
        *(["decision"] * 3 + ["action"] * 3 + [None] * 12)
    ]
    assert [each["meeting"] for each in made["decisions"]] == ["team/7", "team/6", "team/5"]
    shown = week.run("digest").out
    assert shown.index("DECISIONS") < shown.index("NEXT STEPS") < shown.index("ALSO SAID")
    assert "2 Mar 2026 to 4 Mar 2026 · 18 lines from 3 meetings" in shown


@pytest.mark.parametrize(
    ("budget", "lines"),
    [(("--words", 75), 9), (("--seconds", 41), 10), (("--ratio", 0.5), 30), (("--words", 1), 1)],
)
def test_all_the_meetings_share_one_budget(week, budget, lines):
    made = digest(week, *budget)
    assert len(made["utterances"]) == lines  # each has eight words and lasts four seconds
    assert len(made["meetings"]) == min(lines, 3)


def test_outcomes_that_do_not_fit_are_counted_and_leave_room_for_other_meetings(week):
    made = digest(week.add("quiet", talk("office", "q"), date="2026-03-05"), "--words", 40)
    assert [each["kind"] for each in made["utterances"]] == [*["decision"] * 3, "action", None]
    assert made["utterances"][-1]["meeting"] == "quiet"
    assert made["notes"] == ["2 more decisions or next steps did not fit."]


def test_filters(week):
    assert {m["title"] for m in digest(week, "--since", "2026-03-03")["meetings"]} == {
        *("Day 3", "Day 4")
    }
    theirs = digest(week, "--speaker", "b", "--meeting", "Day 4")["utterances"]
    assert [each["speaker"] for each in theirs] == ["B"] * 6
    assert "Nothing was found" in week.run("digest", "--until", "2020-01-01").out


@pytest.mark.parametrize(
    ("again", "is_news"),
    [
        ("Ana: So, um, we move the mobile launch for Android customers to Monday!", False),
        ("Bo: We're moving the mobile launch to Monday for Android customers.", False),
        ("Ana: We move the mobile launch for Android customers to Friday.", True),
        ("Ana: We don't move the mobile launch for Android customers to Monday.", True),
        ("Ana: We move the mobile launch for 50 Android customers to Monday.", True),
    ],
)
def test_nothing_is_said_twice_but_a_change_is_news(folder, again, is_news):
    folder.add("a", ["Ana: We move the mobile launch for Android customers to Monday."])
    assert len(texts(digest(folder.add("b", [again])))) == 1 + is_news


SIGN = "We sign the lease with Acme."


def weeks(folder, *lines, **kinds):
    for week, line in enumerate(lines):
        folder.add(f"w{week}", [line], date=f"2026-03-{1 + 7 * week:02}", **kinds)
    return folder


@pytest.mark.parametrize("options", [(), ("--about", "lease")])
@pytest.mark.parametrize(
    ("between", "kinds"),
    [
        ("We do not sign the lease with Acme.", {"decisions": [0]}),
        ("We do not sign the lease with Acme.", {"actions": [0]}),
        ("We do not sign the lease with Acme.", {}),
        ("Forget about that lease.", {"decisions": [0]}),
    ],
)
def test_what_is_said_again_after_a_change_is_news(folder, between, kinds, options):
    weeks(folder, *(f"Ana: {line}" for line in (SIGN, between, SIGN, SIGN)), **kinds)
    assert texts(digest(folder, *options)) == [SIGN, between, SIGN]


def test_with_no_room_for_all_the_last_word_stands(folder):
    lines = [SIGN, "We do not sign the lease with Acme.", SIGN]
    folder.add("a", [f"Ana: {line}" for line in lines], decisions=[0, 1, 2])
    made = digest(folder, "--words", 19)
    assert (texts(made), made["notes"]) == (
        lines[1:],
        ["1 more decisions or next steps did not fit."],
    )


@pytest.mark.parametrize("label", ["Speaker 1", "SPEAKER_00", "spk_0", "Channel 1", "A"])
def test_a_label_is_not_one_person_across_meetings(folder, caplog, label):
    weeks(folder, *[f"{label}: I will send my figures."] * 2, actions=[0])
    assert len(digest(folder)["actions"]) == 2
    assert cli.run(["digest", str(folder.root), "--speaker", label]) == 2
    assert len(texts(digest(folder, "--speaker", label, "--meeting", "w1"))) == 1
    assert len(folder.found("figures", "--speaker", label)) == 2
    assert "another person in each" in caplog.text


@pytest.mark.parametrize("suffix", [".md", ".html", ".json"])
def test_only_an_unchanged_digest_is_overwritten(week, tmp_path, suffix):
    path = tmp_path / f"notes{suffix}"

    def replaces(content):
        path.write_bytes(content)
        status = cli.run(["digest", str(week.root), "--words", "9", "--output", str(path)])
        assert (status, path.read_bytes() == content) in ((0, False), (2, True))
        return not status

    week.run("digest", "--output", path)
    ours = path.read_bytes()
    unsealed = re.sub(rb'(?:(?<=\n)\n)?<!-- prosum-.*\n|,\n "checksum": .*', b"", ours)
    assert unsealed != ours and replaces(unsealed) and replaces(ours) and replaces(b"")
    assert not replaces(b"# Digest\n\nMy own notes.\n")
    assert not replaces(ours.replace(b"need check", b"needed no check"))
    assert not replaces(unsealed + b"\nMy own notes.\n")


def test_the_same_promise_by_two_people_is_two_next_steps(folder):
    lines = [f"{name}: I will send my figures." for name in ("Ana", "Bo", "Ana")]
    made = digest(folder.add("a", lines, actions=[0, 1, 2]))
    assert [each["speaker"] for each in made["actions"]] == ["Ana", "Bo"]


def test_a_subject_is_followed_past_its_mentions_across_meetings_in_date_order(week):
    made = digest(week, "--about", "What did the team decide about batteries?", "--words", 96)
    assert [meeting["title"] for meeting in made["meetings"]] == ["Day 2", "Day 4"]
    on_it = [t for t in texts(made) if set(t.split()) & {"battery", *TOPICS["battery"].split()}]
    assert len(on_it) >= max(6, 0.8 * len(texts(made)))
    talked = [each for each in made["utterances"] if not each["kind"]]
    places = [(each["meeting"] == "team/5", each["start"]) for each in talked]
    assert places == sorted(places)
    assert 1 < len(texts(digest(week, "--about", "battery"))) < 12  # no budget asks for more
    assert digest(week, "--about", "zeppelins")["utterances"] == []


@pytest.mark.parametrize("about", ["pull request", "What did we say about pull requests?"])
def test_a_meeting_with_only_the_subjects_words_is_left_out(folder, about):
    folder.add("talk", ["A: Let me pull up the demo.", "B: I have a small request."])
    folder.add("review", ["A: Both pull requests are merged."])
    assert [each["id"] for each in digest(folder, "--about", about)["meetings"]] == ["review"]


def test_a_mention_in_passing_brings_only_the_lines_that_follow_it(folder):
    lines = [f"A: The request for lease {n} is late." for n in range(200)]
    lines[150] = "B: That is in a pull request."
    made = digest(folder.add("a", lines, range(140, 160)), "--about", "pull request")
    assert [each["start"] for each in made["utterances"]] == [1501, 1511, 1521, 1531]


def test_half_of_a_name_is_not_the_subject(folder):
    folder.add("talk", ["B: I have a small request."])
    assert texts(digest(folder, "--about", "pull request")) == []


def test_a_subjects_outcomes_come_before_its_talk(folder):
    folder.add("a", talk("office", "x", 4) + talk("battery", "x"), decisions=[3, 5])
    made = digest(folder, "--about", "battery", "--ratio", 1)
    assert [each["start"] for each in made["decisions"]] == [51]  # the other is about the office
    assert made["utterances"][0]["kind"] == "decision" and len(made["utterances"]) > 1
    assert "there may have been others" in " ".join(folder.run("digest").out.split())


@pytest.mark.parametrize("suffix", [".md", ".html", ".json"])
def test_an_action_is_shown_as_its_meeting_lists_it(folder, tmp_path, suffix):
    folder.add("a", ["Ana: Could you send it, Bo?"], actions=[0])
    path = folder.root / "meetings" / "a" / "summary.json"
    summary = json.loads(path.read_text())
    summary["actions"][0] |= {"text": "Post the lease.", "owner": "Bo", "due": "May", "done": True}
    path.write_text(json.dumps(summary))
    folder.run("digest", "--speaker", "Ana", "--output", tmp_path / f"d{suffix}")
    written = (tmp_path / f"d{suffix}").read_text()
    status = '"Bo",\n   "due": "May",\n   "done": true' if suffix == ".json" else "Due: May; Done"
    assert "Post the lease." in written and status in written
    assert "(Owner: Bo; Due: May; Done)" in folder.run("digest").out


def test_each_meeting_links_to_its_report_if_it_has_one(folder, tmp_path):
    folder.add("a (b)", ["A: One thing is new."], formats=("html",)).add("c", ["A: Rain falls."])
    folder.run("digest", "--output", tmp_path / "d.md")
    links = re.findall(r"\]\((.*)\)", (tmp_path / "d.md").read_text())
    assert links == ["out/meetings/a%20%28b%29/report.html"]
    report = folder.root / "meetings" / "a (b)" / "report.html"
    assert report.exists() and report.as_uri() in folder.run("digest").out


def test_a_subject_in_a_script_without_spaces(folder):
    folder.add("a", ["A: 来年の予算を決めました。"]).add("b", ["A: 明日は雨です。"])
    assert texts(digest(folder, "--about", "予算について")) == ["来年の予算を決めました。"]


def test_a_meeting_with_no_words_is_given_by_its_times(folder):
    folder.add("a", [(0, 14, "A"), (20, 22, "B")])
    assert "0:00  A: 14 s with no transcript" in folder.run("digest").out
    assert digest(folder, "--about", "anything")["utterances"] == []


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_a_file_to_forward_has_users_text_as_text_and_no_folder_names(folder, tmp_path, suffix):
    folder.add("secret/a", [f"{MARKUP}: {MARKUP}"], title=MARKUP)
    folder.run("digest", "--about", MARKUP, "--output", tmp_path / f"d{suffix}")
    written = (tmp_path / f"d{suffix}").read_text()
    assert "&lt;img" in written and "<img" not in written and "secret" not in written


@pytest.mark.parametrize("name", ["digest.txt", "out/index.html", "out/meetings/a/summary.md"])
def test_an_output_of_another_kind_or_over_the_archives_files_is_refused(folder, tmp_path, name):
    assert cli.run(["digest", str(folder.root), "--output", str(tmp_path / name)]) == 2
    assert not (tmp_path / name).exists()


def played(folder, *options):
    """The tones in the page's sound; and for each line with sound, the tones that it plays."""
    path = folder.root.parent / "digest.html"
    folder.run("digest", *options, "--output", path)
    page = path.read_text()
    sound = decoded(base64.b64decode(re.search(r'audio/mpeg;base64,([^"]*)', page)[1]))

    def tones(start, end):
        frames = heard(sound[int(float(start) * SAMPLE_RATE) : int(float(end) * SAMPLE_RATE)])
        return {tone: round((frames == tone).sum() / 100) for tone in set(frames) - {-1}}

    spans = re.findall(r'data-from="(.*?)" data-to="(.*?)"', page)
    return set(tones(0, 1000)), [tones(*span) for span in spans]


@pytest.mark.parametrize("kept", ["highlights", "recording"])
def test_the_page_plays_each_line_and_nothing_else(folder, tmp_path, kept):
    lines = talk("office", "x", 6)
    recording = write_tones(tmp_path / "a.wav", rows_of(lines))
    formats = ("audio",) if kept == "highlights" else ()
    folder.add("a", lines, [3, 1, 5], decisions=[4], recording=recording, formats=formats)
    folder.add("b", talk("hiring", "y", 2), date="2026-03-01")
    if kept == "highlights":
        recording.unlink()
    assert played(folder, "--words", 32) == ({1, 3, 4}, [{4: 4}, {1: 4}, {3: 4}])


def test_a_recording_that_has_changed_is_not_played(folder, tmp_path):
    lines = talk("office", "x", 3)
    recording = write_tones(tmp_path / "a.wav", rows_of(lines))
    folder.add("a", lines, [1], recording=recording, formats=("audio",))
    assert played(folder, "--ratio", 1) == ({0, 1, 2}, [{0: 4}, {1: 4}, {2: 4}])
    write_tones(recording, rows_of(talk("office", "x", 4)))
    assert played(folder, "--ratio", 1) == ({1}, [{1: 4}])


def test_a_sentence_stays_whole_across_a_listeners_murmur(folder):
    rows = [(0, 2, "A", "The plan is to"), (2, 2.4, "B", "Mm, yeah."), (2.5, 4, "A", "hire two.")]
    shown = folder.add("a", rows).run("digest", "--about", "hiring").out
    assert shown.endswith("0:00  A: The plan is to hire two.\n")
