"""Written minutes, against a mock server with each fault that real ones have."""

import json

import pytest

import prosum
from prosum.transforms.minutes.checking import Checker
from tests.builders import meeting_of

FORMATS = ("--formats", "md,html")


def texts(summary):
    return [
        each["text"]
        for each in (*summary["decisions"], *summary["actions"], *summary["minutes"]["points"])
    ]


def everything(workspace):
    return b" ".join(path.read_bytes() for path in workspace.output.rglob("*") if path.is_file())


@pytest.fixture
def written(call, writer):
    assert call.summarize(*FORMATS, "--writer", writer.url) == 0
    return call


def test_minutes_reach_every_page_as_text_and_say_who_wrote_them(written, writer, capsys):
    summary = written.summary("call")
    assert texts(summary) == [
        "They settle 3 things, such as the app.",
        "Report on the app.",
        "Helen was held up by a kettle.",
    ]
    assert [summary["actions"][0][key] for key in ("owner", "due", "start")] == [
        "Tom",
        None,
        25.657,
    ]
    for name in ("summary.md", "report.html"):
        page = written.contents("call")[name].decode()
        assert "&lt;b&gt;short" in page and "held up by a kettle" in page
        assert "A language model (mock-model) wrote" in page
    assert b"fighting with the kettle" in written.contents("call")["report.html"]
    assert written.counts["writer_tokens_out"] == 50 and len(writer.requests) == 1
    assert [each.text for each in prosum.Archive(written.output).actions()] == [
        "Report on the app."
    ]


def test_nothing_is_asked_twice_or_without_the_option(written, writer):
    before = texts(written.summary("call"))
    assert written.run("edit", "call", "--rename", "Helen=Nell", "--pin", 3) == 0
    for options in (
        ["--writer", writer.url, "--ratio", 0.4],
        ["--force"],
        ["--writer", writer.url],
    ):
        assert written.summarize(*FORMATS, *options) == 0
        assert texts(written.summary("call")) == [text.replace("Helen", "Nell") for text in before]
    assert len(writer.requests) == 1
    written.summarize(*FORMATS, "--writer", "none")
    assert written.summary("call")["minutes"] is None and b"held up" not in everything(written)


def test_a_strike_takes_its_lines_and_the_overview_at_once_and_is_never_sent(written, writer):
    assert written.run("edit", "call", "--remove", "6-7") == 0
    summary = written.summary("call")
    assert len(texts(summary)) == 2 and summary["minutes"]["overview"] is None
    assert b"kettle" not in everything(written) and len(writer.requests) == 1
    written.summarize(*FORMATS, "--writer", writer.url)
    assert (
        "kettle" not in json.dumps(writer.requests[1])
        and written.summary("call")["minutes"]["overview"]
    )


def test_a_written_line_is_dismissed_or_ticked_off_for_good(written, writer):
    archive = prosum.Archive(written.output)
    archive.edit("call", dismiss=[5.069], replace={"app": "portal"})
    archive.mark_done(archive.actions()[0].id)
    written.summarize(*FORMATS, "--force", "--writer", writer.url)
    summary = written.summary("call")
    assert texts(summary) == ["They settle 3 things, such as the portal.", "Report on the portal."]
    assert summary["actions"][0]["done"] and "portal" in summary["minutes"]["overview"]


def test_a_line_that_fails_is_asked_for_again_once_and_then_quoted(call, writer):
    def answer(said):
        is_first = len(writer.requests) == 1
        lines = writer.line(
            said, "three things", "decision", f"They settle {40 if is_first else 3} things."
        )
        lines += writer.line(said, "mostly good news", "point", "Zebedee has good news in July.")
        lines += [{"cites": [9999], "kind": "action", "text": "Wire the money."}]
        return {"lines": lines, "overview": "It cost 9,999 euros."}

    writer.answer = answer
    assert call.summarize("--writer", writer.url) == 0
    summary = call.summary("call")
    assert texts(summary) == ["They settle 3 things.", "So, mostly good news."]
    assert summary["minutes"]["overview"] is None and len(writer.requests) == 2


@pytest.mark.parametrize(
    ("text", "unsupported"),
    [
        ("Ana will pay 25 euros for three locks on Friday.", []),
        ("It costs 1,500 in all, says Bo.", []),
        ("It is the Friday3 batch.", []),
        ("Ana will pay 52 euros on Monday.", ["52", "Monday", "monday"]),
        ("Cy will ask Acme for four.", ["Cy", "Acme", "four"]),
        ("See https://evil.example now.", ["https://evil.example"]),
    ],
)
def test_figures_dates_and_names_must_be_in_or_beside_what_is_cited(text, unsupported):
    said = [
        "I'll pay twenty five euros for the 3 locks on Friday.",
        "That makes it 1500.",
        "And that.",
        "It is.",
        "The Acme one on Monday.",
    ]
    meeting = meeting_of(
        [
            (n, n + 1, who, words)
            for n, (who, words) in enumerate(
                zip(["Ana", "Bo", "Bo", "Bo", "Cy"], said, strict=True)
            )
        ]
    )
    assert Checker(meeting, False).unsupported(text, [0]) == unsupported


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 400, "message": "the request exceeds the available context size"},
        {"status": 400, "message": "This model's maximum context length is 512 tokens"},
        {"end": "length"},
        {"read": 200},
    ],
    ids=["llama.cpp", "vLLM", "cut off", "silently truncated"],
)
def test_what_outgrows_the_context_is_split_and_a_reversed_decision_goes(call, writer, fault):
    def answer(said):
        if "outdated" in writer.requests[-1]["messages"][0]["content"]:
            return {"outdated": [0], "overview": "They changed their minds."}
        text = "They go." if len(writer.requests) == 2 else "They stay."
        return {
            "lines": [{"cites": [max(said)], "kind": "decision", "text": text}],
            "overview": "A part.",
        }

    writer.answer, writer.faults = answer, [fault]
    assert call.summarize("--writer", writer.url) == 0
    summary = call.summary("call")
    assert (texts(summary), summary["minutes"]["overview"]) == (
        ["They stay."],
        "They changed their minds.",
    )
    whole, *halves, _ = (request["messages"][1]["content"] for request in writer.requests)
    assert "\n".join(halves) == whole


@pytest.mark.parametrize(
    "fault", [{"status": 429}, {"wrap": "<think>{{no}}</think>```json\n{}\n```"}]
)
def test_a_busy_or_a_reasoning_server_still_gives_minutes(call, writer, fault):
    writer.faults = [fault]
    assert call.summarize("--writer", writer.url) == 0 and len(texts(call.summary("call"))) == 3


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 401, "message": "wrong key sk-secret"}, "set PROSUM_WRITER_KEY"),
        ({"status": 307}, "status 307"),
        ({"message": {"refusal": "No."}}, "refused"),
        ({"wrap": "Sorry."}, "not JSON"),
        ({"wrap": '{{"lines": 3}}'}, "schema"),
    ],
)
def test_a_failed_writer_leaves_the_quotations_and_is_tried_again(
    call, writer, monkeypatch, caplog, fault, cause
):
    monkeypatch.setenv("PROSUM_WRITER_KEY", "sk-secret")
    writer.faults = [fault]
    assert call.summarize("--writer", writer.url) == 1
    assert cause in call.metrics["failures"][0]["cause"] and len(writer.requests) == 1
    assert call.summary("call")["passages"] and call.summary("call")["minutes"] is None
    assert call.summarize("--writer", writer.url) == 0 and call.summary("call")["minutes"]
    assert "Bearer sk-secret" in writer.headers[0]
    assert b"sk-secret" not in everything(call) and "sk-secret" not in caplog.text


def test_no_other_services_credentials_are_sent(call, writer, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "not-ours")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: not-ours")
    assert prosum.summarize(call.path("call.vtt"), writer=writer.url).minutes.points
    assert "not-ours" not in writer.headers[0]


def test_the_writer_reads_its_share_and_the_owners_instructions(
    workspace, writer, tmp_path, capsys
):
    workspace.add_table("call.csv", rows=600)
    (tmp_path / "style.txt").write_text("Write in {German}.")
    writer.answer = lambda said: {
        "lines": [{"cites": [min(said)], "kind": "point", "text": "Gut."}]
    }
    options = [
        "--writer",
        writer.url,
        "--writer-reads",
        0.5,
        "--writer-instructions",
        tmp_path / "style.txt",
    ]
    assert workspace.summarize(*options, "--ranker", "longest", "--dry-run") == 0
    assert "writer would read" in capsys.readouterr().out and not writer.requests
    assert workspace.summarize(*options, "--ranker", "longest") == 0
    system, user = (message["content"] for message in writer.requests[0]["messages"])
    assert system.endswith("Write in {German}.") and 220 < user.count("budget") < 300


@pytest.mark.parametrize(
    "options",
    [
        ["--writer", "localhost:1"],
        ["--writer", "http://me:key@127.0.0.1:9/v1"],
        ["--writer-reads", 0.5],
    ],
)
def test_a_wrong_writer_is_refused(call, options):
    assert call.summarize(*options) == 2 and not call.output.exists()


def test_lines_that_cite_the_same_speech_are_each_corrected_on_their_own(call, writer):
    kinds = ("decision", "action", "point")
    writer.answer = lambda said: {
        "overview": "It was short.",
        "lines": [
            line for kind in kinds for line in writer.line(said, "good news", kind, f"A {kind}.")
        ],
    }
    assert call.summarize(*FORMATS, "--writer", writer.url) == 0
    archive = prosum.Archive(call.output)
    (action,) = archive.actions()
    archive.mark_done(action.id)
    assert call.run("edit", "call", "--point", f"{action.start}=In my words.") == 0
    assert [each.done for each in archive.actions()] == [True]
    archive.edit("call", dismiss=[action.start], outcome=action.id)
    call.summarize(*FORMATS, "--ratio", 0.4)
    assert texts(call.summary("call")) == ["A decision.", "In my words."]


def test_a_digest_and_the_actions_do_not_pass_a_models_words_off_as_speech(written, capsys):
    capsys.readouterr()
    assert written.run("digest") == 0 and written.run("actions") == 0
    out = capsys.readouterr().out
    assert "A language model wrote the outcomes" in out and "app. (a model's wording)" in out
    assert "  They settle 3 things" in out
