"""`prosum search`: what matches, in what order, and how it is shown."""

import subprocess
import sys
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prosum.cli import main as cli
from prosum.transforms.archive.search.filters import Filters
from prosum.transforms.archive.search.hits import search
from tests.search.archives import MARKUP, Folder

PAIRS = [
    ("BUDGET", "The budget is fixed."),
    ("shipping", "We shipped it on Friday."),
    ("lukasz", "Łukasz will call."),
    ("O'Brien", "Ask O’Brien first."),
    ("strasse", "Die Straße ist gesperrt und wir warten."),
    ("rechnung", "Wir haben die Rechnungen nicht bezahlt und das ist schlecht."),
    ("equipes", "Nous attendons l’équipe et les clients."),
    ("réunion", "La re\u0301union est pour nous et les autres."),
    ("decision", "Las decisiones son para los jefes y el banco."),
    ("бюджет", "Мы говорили о Бюджете."),
    ("συναντηση", "Η ΣΥΝΆΝΤΗΣΗ τελείωσε."),
    ("予算", "来年の予算を決めました。"),
    ("预算", "我们明天讨论OKR预算问题。"),
    ("okr", "我们明天讨论OKR预算问题。"),
    ("예산", "우리는 예산을 정했습니다."),
    ("งบประมาณ", "เราคุยเรื่องงบประมาณวันนี้"),
    ("बजट", "हमने बजट तय किया।"),
    ("ميزانية", "ناقشنا المِيزانية اليوم"),
    ("istanbul", "İstanbul için bir karar var."),
    ("e-mail", "Send an e‑mail."),
    ("824", "Release 8.24 is out."),
    ("SD-JWT", "We issue an SDJWT."),
    ("oauth2", "It needs O-Auth2."),
    ("Etat", "Der Messeetat ist nicht das Problem."),
    ("Messe", "Der Messeetat ist nicht das Problem."),
]


@pytest.fixture(scope="module")
def languages(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("languages"))
    others = ["予定を計算します。", "बजाट", "Say NOT and OR near *.", MARKUP]
    for number, text in enumerate({*(text for _, text in PAIRS), *others}):
        folder.add(f"m{number}", [f"A: {text}"])
    return folder.refresh().archive


def texts(archive, query):
    return [hit.line.text for hit in search(archive, query, Filters()).hits]


@pytest.mark.parametrize(("query", "text"), PAIRS)
def test_case_accents_and_endings_are_ignored_in_any_script(languages, query, text):
    assert texts(languages, query) == [text]


def test_joining_and_dividing_words_finds_no_strangers(languages):
    assert texts(languages, '"824"') == texts(languages, "82") == texts(languages, "lease") == []


def test_operators_and_markup_are_words(languages):
    assert texts(languages, "NOT OR NEAR(*") == ["Say NOT and OR near *."]
    assert texts(languages, MARKUP) == [MARKUP]
    assert texts(languages, "budg*") == texts(languages, '"*^ ()') == []
    assert texts(languages, '"budget') == texts(languages, "-budget") == ["The budget is fixed."]


@given(st.lists(st.sampled_from([*"\"'*^:(){}+-\\;%\0\udcff ", "NEAR", "terms", "a"]) | st.text()))
def test_no_query_is_an_error(languages, pieces):
    assert "The budget is fixed." not in texts(languages, '"zebra" ' + "".join(pieces))
    assert len(texts(languages, "".join(pieces))) <= len(PAIRS) + 4


def test_the_phrase_comes_first_then_the_words_then_their_stems(folder):
    lines = ["A: Remotes need controls.", "B: Control it, if remote.", "A: A remote control."]
    folder.add("a", [*lines, "B: Too remote."])
    assert [hit["start"] for hit in folder.hits("remote control")] == [21, 11, 1]
    assert folder.found('"remote control"') == folder.found("“Remote, control”")
    assert folder.found('"remote control"') == ["A remote control."]
    assert folder.found('"remotes" control') == ["Remotes need controls."]


def test_among_equals_outcomes_come_first_then_by_rank_then_the_newest(folder):
    folder.add("old", [f"A: Cost {n}." for n in range(3)], chosen=[1], decisions=[2]).refresh()
    folder.add("new", [f"A: Cost {n}." for n in range(3, 6)], chosen=[2], date="2026-04-01")
    assert folder.found("cost") == [f"Cost {n}." for n in (2, 5, 1, 3, 0, 4)]


def test_when_no_line_has_every_word_those_with_the_most_and_rarest_are_shown(folder):
    lines = ["The case.", "The case again.", "The battery.", "A battery case.", "The end."]
    folder.add("a", [f"A: {line}" for line in lines])
    question = "what about the battery case"
    assert folder.found(question) == [lines[3], lines[2], lines[0], lines[1]]
    assert "No line has every word" in folder.run("search", question).err
    assert folder.found('"solar panel" battery') == []


def test_a_hit_has_its_meeting_date_speaker_time_and_context(folder):
    folder.add("team/a", ["Ana: Before.", "Bo: The \x1b[2Jprice.", "Ana: After."], title="Sync")
    folder.add("undated", ["Cy: A price list."], date=None)
    undated, hit = folder.hits("price")[0], folder.hits("2jprice")[0]
    assert (hit["meeting"], hit["start"], hit["end"], hit["speaker"]) == ("team/a", 11, 15, "Bo")
    assert (hit["before"]["text"], hit["after"]["text"]) == ("Before.", "After.")
    assert (undated["date"], undated["date_is_guess"]) == ("2026-01-01", True)
    assert undated["before"] is undated["after"] is None
    assert folder.run("search", "2jprice").out.splitlines()[:4] == [
        "Sync · 2 Mar 2026 · team/a",
        "           Ana: Before.",
        ">    0:11  Bo: The [2Jprice.",
        "           Ana: After.",
    ]
    assert "1 Jan 2026 (a guess)" in folder.run("search", "list").out


def test_filters(folder):
    recent = (date.today() - timedelta(6)).isoformat()
    folder.add("m1", ["Ana Silva: cost a", "Diana: cost b"], date="2020-03-02T23:30-08:00")
    folder.add("m10", ["Speaker 1: cost c", "Speaker 12: cost d"], date="2020-03-03")
    folder.add("team/x [1]", ["Łukasz: cost e"], date=recent, title="Réunion")
    for options, expected in [
        (["--since", "2020-03-03"], "cde"),
        (["--until", "2 Mar 2020"], "ab"),
        (["--since", "7d"], "e"),
        (["--since", "5d"], ""),
        (["--speaker", "ana"], "a"),
        (["--speaker", "Speaker 1", "--speaker", "lukasz"], "ce"),
        (["--meeting", "m1"], "ab"),
        (["--meeting", "m1*", "--speaker", "diana"], "b"),
        (["--meeting", "team/"], "e"),
        (["--meeting", "x [1]"], "e"),
        (["--meeting", "reun"], "e"),
    ]:
        assert "".join(sorted(text[-1] for text in folder.found("cost", *options))) == expected


def test_the_limit_applies_after_the_filters_and_zero_is_none(folder):
    folder.add("a", [f"{'AB'[n > 27]}: Item {n}." for n in range(30)])
    assert [len(folder.hits("item", *more)) for more in ([], ["--limit", 0])] == [20, 30]
    assert folder.found("item", "--limit", 1, "--speaker", "B") == ["Item 28."]
    assert "--limit 0" in folder.run("search", "item").err


def test_a_query_may_start_with_a_dash_and_a_mistyped_option_is_named(folder, capsys):
    folder.add("a", ["A: Use force."])
    assert folder.found("-force") == folder.found("--force") == ["Use force."]
    with pytest.raises(SystemExit):
        folder.run("search", "force", "--jsno")
    assert "--jsno" in capsys.readouterr().err


def test_a_folder_that_is_not_ours_is_named_and_left_alone(tmp_path, capsys):
    assert cli.run(["search", str(tmp_path), "budget"]) == 2
    assert "not an output folder" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_search_imports_nothing_heavy(folder):
    folder.add("a", ["A: Hello."])
    program = (
        "import sys; from prosum.cli.main import run; run(['search', sys.argv[1], 'hello']);"
        "print({'apache_beam', 'av', 'jinja2', 'scipy', 'numba'} & set(sys.modules))"
    )
    shown = subprocess.check_output([sys.executable, "-c", program, folder.root], text=True)
    assert "Hello." in shown and shown.endswith("set()\n")
