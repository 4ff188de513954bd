"""`prosum import` on a tiny release written here, and on meetings of the real ones."""

import shutil

import numpy as np
import pyarrow.parquet as pq
import pytest
import soundfile
from rouge_score.rouge_scorer import RougeScorer
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.model_selection import cross_val_score

from prosum.transforms.research.corpora import CORPORA, nxt
from prosum.transforms.research.corpora.word_prosody import measured_words, read_word_prosody
from prosum.transforms.summary.quality import score_summary
from prosum.transforms.transcripts import read_transcript
from tests.builders import source_of

ROOT = '<nite:root xmlns:nite="http://nite.sourceforge.net/">{}</nite:root>'
TOKENS = [  # start, end, class, text
    (1.0, "", "W", "We"),
    ("", 1.4, "W", "'re"),
    (1.4, 1.6, "TRUNCW", "u"),
    ("", "", "LQUOTE", '"'),
    (1.6, "", "W", "on"),
    ("", "", "HYPH", "-"),
    ("", 2.0, "W", "line"),
    ("", "", "RQUOTE", '"'),
    (2.0, 2.0, ".", "."),
    ("", "", "W", "Buy"),
    ("", "", "ABBR", "P_Z_Ms"),
    (5.0, 5.5, "W", "Bye"),
]
ACTS = [(1, 2, "id(w.1,000)..id(w.1,008)"), (3, 4, "id(w.1,009)..id(w.1,010)")]
ACTS += [(4, 5, "id(laugh)"), (5, 5.5, "id(w.1,011)")]


def child(layer, target):
    return f'<nite:child href="M.A.{layer}.xml#{target}"/>'


def write_release(folder, meeting="Bed004"):
    files = {
        "Words/M.A.words.xml": "".join(
            f'<w nite:id="w.1,{at:03}" starttime="{start}" endtime="{end}" c="{kind}">{text}</w>'
            for at, (start, end, kind, text) in enumerate(TOKENS)
        )
        + '<vocalsound nite:id="laugh"/>',
        "DialogueActs/M.A.dialogue-acts.xml": "".join(
            f'<dialogueact nite:id="act{at}" starttime="{start}" endtime="{end}" '
            f'participant="me001">{child("words", words)}</dialogueact>'
            for at, (start, end, words) in enumerate(ACTS)
        ),
        "Topics/M.topic.xml": "".join(
            f'<topic description="chat"><topic>{child("dialogue-acts", act)}</topic></topic>'
            for act in ("id(act0)", "id(act3)")
        ),
        "Topics/annotator/M.topic.xml": "",
        "Summaries/M.extsumm.xml": child("dialogue-acts", "id(act0)..id(act1)"),
        "Summaries/M.abssumm.xml": '<decisions><sentence nite:id="s.1">Buy.</sentence></decisions>',
        "Summaries/M.summlink.xml": "<summlink>"
        '<nite:pointer role="extractive" href="M.A.dialogue-acts.xml#id(act1)"/>'
        '<nite:pointer role="abstractive" href="M.abssumm.xml#id(s.1)"/></summlink>',
    }
    for name, content in files.items():
        path = folder / name.replace("/M.", f"/{meeting}.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(ROOT.format(content.replace('href="M.', f'href="{meeting}.')))
    return folder


@pytest.fixture
def release(tmp_path):
    return write_release(tmp_path / "release")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "tables"


def imported(folder, name="Bed004"):
    return read_transcript(source_of(transcript=folder / f"{name}.parquet"))


def test_acts_become_punctuated_timed_and_labelled_utterances(command, release, out):
    assert command("import", "icsi", release, "-o", out)[0] == 0
    meeting = imported(out)
    assert [utterance[:5] for utterance in meeting.utterances] == [
        (1, 2, "me001", 'We\'re u- "on-line".', "chat"),
        (3, 4, "me001", "Buy PZMs", "chat"),
        (5, 5.5, "me001", "Bye", "chat (2)"),
    ]
    assert meeting.utterances[0].words[0] == (1, 1.4, "We're")
    assert meeting.utterances[1].words == ((3, 3.5, "Buy"), (3.5, 4, "PZMs"))
    assert meeting.labels.references.tolist() == [[True, True, False]]
    assert meeting.labels.relevance.tolist() == [2, 3, 1]
    assert meeting.labels.decisions == ((), ("s.1",), ())
    assert meeting.labels.actions is None  # its abstract has no such section


def test_a_zip_archive_gives_the_same_table(command, release, out, tmp_path):
    archive = shutil.make_archive(tmp_path / "release", "zip", tmp_path, "release")
    command("import", "icsi", release, "-o", out)
    assert command("import", "icsi", archive, "-o", tmp_path / "zipped")[0] == 0
    assert imported(tmp_path / "zipped").utterances == imported(out).utterances


def test_references_replace_the_releases_summary(command, release, out, tmp_path):
    table = tmp_path / "references.csv"
    table.write_text("Meeting;Annotator;dialogue_act\nBed004;2;act3\nBed004;1;act0\n")
    assert command("import", "icsi", release, "-o", out, "--references", table)[0] == 0
    assert imported(out).labels.references.tolist() == [[1, 0, 0], [0, 0, 1]]

    table.write_text("meeting,annotator,dialogue_act\nBed004,1,act9\n")
    status, said = command("import", "icsi", release, "-o", out, "--references", table)
    assert status == 1
    assert "act9, which is no dialogue act of Bed004" in said


def test_a_split_takes_only_its_meetings(command, release, out):
    write_release(release, "Bed002")
    command("import", "icsi", release, "-o", out, "--split", "train")
    assert [path.name for path in out.iterdir()] == ["Bed002.parquet"]


def test_official_recordings_are_paired_and_measured(command, release, out, tmp_path):
    recording = tmp_path / "Signals" / "Bed004" / "Bed004.interaction.wav"
    recording.parent.mkdir(parents=True)
    soundfile.write(recording, 0.3 * np.sin(2 * np.pi * 150 * np.arange(96_000) / 16_000), 16_000)
    for _ in range(2):
        status, said = command(
            "import", "icsi", release, "-o", out, "--audio", tmp_path / "Signals"
        )
        assert (status, "1 with a recording" in said) == (0, True)
    assert command("summarize", out, "-o", tmp_path / "summary", "--formats", "md")[0] == 0
    table = pq.read_table(tmp_path / "summary/meetings/Bed004/utterances.parquet")
    assert table["f0_mean"].to_pylist() == pytest.approx([150] * 3, abs=1)


def test_only_an_earlier_imports_table_is_replaced(command, release, out):
    assert [command("import", "icsi", release, "-o", out)[0] for _ in range(2)] == [0, 0]
    (out / "Bed004.parquet").write_text("mine")
    status, said = command("import", "icsi", release, "-o", out)
    assert status == 2 and "Bed004.parquet is not prosum's" in said
    assert (out / "Bed004.parquet").read_text() == "mine"


def test_a_table_that_was_changed_is_kept(command, release, out):
    command("import", "icsi", release, "-o", out)
    pq.write_table(pq.read_table(out / "Bed004.parquet")[:1], out / "Bed004.parquet")
    assert command("import", "icsi", release, "-o", out)[0] == 2
    assert len(pq.read_table(out / "Bed004.parquet")) == 1


def test_a_users_own_recording_in_the_output_is_kept(command, release, out):
    out.mkdir()
    (out / "Bed004.wav").write_bytes(b"mine")
    (out / "Bed004.interaction.wav").write_bytes(b"official")
    assert command("import", "icsi", release, "-o", out, "--audio", out)[0] == 0
    assert (out / "Bed004.wav").read_bytes() == b"mine"


EXPANDING = (
    '<!DOCTYPE r [<!ENTITY e0 "ha">'
    + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    + "]><r>&e9;</r>"
)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (EXPANDING.encode(), "has a DOCTYPE"),
        (EXPANDING.encode("utf-16"), "has a DOCTYPE"),
        (ROOT.format("<w>").encode(), "damaged or not XML (mismatched tag: line 1"),
        (b"", "damaged or not XML"),
        (ROOT.format("").encode(), "does not hold id(w.1,000)"),
        (b" " * (nxt.LARGEST_FILE + 1), "over 32 MB"),
        (None, "is missing"),
    ],
    ids=["entities", "utf-16 entities", "unclosed", "empty", "other ids", "huge", "missing"],
)
def test_a_bad_file_fails_its_meeting_and_no_other(command, release, out, content, cause):
    write_release(release, "Bed002")
    words = release / "Words" / "Bed002.A.words.xml"
    words.unlink() if content is None else words.write_bytes(content)
    status, said = command("import", "icsi", release, "-o", out)
    assert status == 1
    assert "Bed002.A.words.xml" in said
    assert cause in said
    assert [path.name for path in out.iterdir()] == ["Bed004.parquet"]


def test_one_broken_link_among_many_is_only_reported(command, release, out):
    links = child("dialogue-acts", "id(act0)") * 200 + child("dialogue-acts", "id(act9)")
    summary = ROOT.format(links.replace('href="M.', 'href="Bed004.'))
    (release / "Summaries" / "Bed004.extsumm.xml").write_text(summary)
    status, said = command("import", "icsi", release, "-o", out)
    assert (status, "does not hold id(act9)" in said) == (0, True)
    assert imported(out).labels.references.tolist() == [[True, False, False]]


def test_wrong_calls_write_nothing(command, release, out):
    for arguments, message in [
        (["ami", release], "is it AMI's NXT release?"),
        (["icsi", release / "Words" / "Bed004.A.words.xml"], "not a folder or a whole ZIP"),
        (["icsi", release, "--audio", release], "named like Bed004.interaction.wav"),
        (["icsi", release, "--references", "absent.tsv"], "no such file"),
        (["icsi", release, "--ratio", "1"], "not an option"),
    ]:
        status, said = command("import", *arguments, "-o", out)
        assert (status, message in said) == (2, True), said
    assert not out.exists()


def test_real_icsi(command, icsi_release, real_data, out):
    references = real_data / "icsi-test-references.tsv"
    assert command("import", "icsi", icsi_release, "-o", out, "--references", references)[0] == 0
    meeting = imported(out)
    assert meeting.utterances[0].text == "Hey, you're not supposed to be drinking in here dude."
    assert meeting.labels.references.sum(axis=1).tolist() == [102, 109, 94]
    assert len({utterance.topic for utterance in meeting.utterances}) == 7
    assert all(u.start <= w.start <= w.end <= u.end for u in meeting.utterances for w in u.words)
    assert all(name.startswith("ratio_") for name in meeting.measured)
    assert np.isfinite(list(meeting.measured.values())).all(axis=1).sum() == 11
    assert imported(out, "Bro011").measured == {}


def test_no_model_can_see_which_of_icsis_acts_lacked_prosody(icsi_release):
    annotations = nxt.Annotations(nxt.Release(str(icsi_release)), "Bed004")
    acts = CORPORA["icsi"].acts(annotations)
    measured = measured_words(annotations, acts)
    filled = np.concatenate(read_word_prosody(annotations, acts))
    assert (filled == measured)[~np.isnan(measured)].all()

    # Nearly all such acts are one word long, which no model needs prosody to see.
    lengths = [len(act.tokens) for act in acts]
    is_alone = np.repeat(lengths, lengths) == 1
    lacked = np.isnan(measured[is_alone]).all(axis=1)

    def detection(values):
        classifier = QuadraticDiscriminantAnalysis(reg_param=1e-3)
        return cross_val_score(classifier, values[is_alone], lacked, scoring="roc_auc").mean()

    assert detection(np.nan_to_num(measured, nan=1)) > 0.95
    assert detection(filled) < 0.6


def test_real_ami_and_its_rouge(command, ami_release, out):
    assert command("import", "ami", ami_release, "-o", out)[0] == 0
    meeting = imported(out, "ES2004a")
    texts = np.array([utterance.text for utterance in meeting.utterances])
    assert "I think that's a cost thing," in texts
    assert not any("_" in text for text in texts)
    assert meeting.utterances[0].topic == "opening"
    labels = imported(out, "ES2004b").labels
    assert any(labels.decisions) and any(labels.actions)
    assert set().union(*labels.decisions).isdisjoint(set().union(*labels.actions))

    selected = np.arange(len(meeting)) % 7 == 0
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    expected = scorer.score(
        " ".join(texts[meeting.labels.references[0]]), " ".join(texts[selected])
    )
    scores = score_summary(meeting, selected)
    for name, score in expected.items():
        assert scores[f"{name.lower()}_f"] == pytest.approx(score.fmeasure, abs=1e-12)
