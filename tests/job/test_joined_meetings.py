"""Joining recordings takes no meeting's id away, and brings nothing struck back."""

import shutil

import pytest

from prosum.transforms.core.records import SAMPLE_RATE
from tests.audio.sounds import save

QUICK = ("--ranker", "longest", "--speakers", "none")


def add_part(workspace, number):
    sound = workspace.speech[(number - 1) * 20 * SAMPLE_RATE :][: 20 * SAMPLE_RATE]
    return save(workspace.path(f"m part {number}.wav"), sound)


@pytest.fixture
def apart(workspace):
    for number in (2, 1):
        add_part(workspace, number)
        workspace.summarize(*QUICK)
    return workspace


def joined_by_a_manifest(workspace):
    rows = "id,recording,part\nm,m part 1.wav,1\nm,m part 2.wav,2\n"
    workspace.path("list.csv").write_text(rows)
    return workspace.summarize(*QUICK, inputs=workspace.path("list.csv"))


def test_parts_that_were_summarized_apart_stay_apart(apart):
    assert apart.ids == ["m part 1", "m part 2"]
    apart.inputs = apart.inputs.rename(apart.inputs.with_name("moved"))
    assert apart.summarize(*QUICK) == 0
    assert apart.ids == ["m part 1", "m part 2"]


def test_a_strike_in_a_part_withholds_the_whole(apart):
    assert apart.run("edit", "m part 2", "--remove", "8-10") == 0
    assert joined_by_a_manifest(apart) == 1
    assert "m" not in apart.ids


def test_a_part_that_was_taken_out_does_not_return_in_the_whole(apart):
    assert apart.run("remove", "m part 2") == 0
    joined_by_a_manifest(apart)
    assert apart.ids == ["m part 1"]


def test_a_strike_in_the_whole_lasts_and_withholds_a_part(workspace):
    first, _ = add_part(workspace, 1), add_part(workspace, 2)
    workspace.summarize(*QUICK)
    assert workspace.run("edit", "m", "--remove", "28-30") == 0
    starts = workspace.table("m")["start"]
    assert workspace.summarize(*QUICK, "--force") == 0
    assert workspace.table("m")["start"] == starts and workspace.summary("m")["removed"]
    shutil.move(first, workspace.inputs.parent)
    assert workspace.summarize(*QUICK) == 1
    assert workspace.ids == ["m"]
