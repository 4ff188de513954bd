"""Remembering, confirming and forgetting a voice in the served page. The voices are synthetic."""

import pytest

from tests.job.conftest import speech  # noqa: F401
from tests.job.team import Team
from tests.outputs.test_served_page import settled
from tests.server.serving import served

pytestmark = pytest.mark.heavy


def test_a_tick_names_someone_in_another_meeting_where_it_can_be_refused(visit, tmp_path, speech):  # noqa: F811
    team = Team(tmp_path, speech)
    with served(team.output) as server:
        june = visit(f"{server.address}meetings/june/explorer.html")
        june.locator(".part .line .speaker", has_text=team.called("june", "Helen")).first.click()
        june.keyboard.type("<b>Zoltana")
        june.get_by_label("Remember this voice").check()
        june.get_by_role("button", name="Every line of").click()
        assert settled(june) == "Saved."
        assert june.get_by_label("Remember <b>Zoltana’s voice").is_checked()

        november = visit(f"{server.address}meetings/november/explorer.html")
        november.get_by_text("<b>Zoltana was recognized. Is that right?").wait_for(timeout=120_000)
        november.get_by_role("button", name="No", exact=True).click()
        assert settled(november) == "Saved."
        assert "Zoltana" not in november.inner_text(".topics")
        november.get_by_role("button", name="Undo").click()
        november.get_by_text("was recognized. Is that right?").wait_for(timeout=120_000)
        november.get_by_role("button", name="Yes", exact=True).click()
        assert settled(november) == "Saved."
        assert "recognized by voice" not in november.inner_text("header")
        assert team.archive.people()[0].meetings == ("june", "november")

        november.on("dialog", lambda dialog: dialog.accept())
        november.get_by_label("Remember <b>Zoltana’s voice").uncheck()
        assert settled(november) == "Saved."
        assert team.archive.people() == []
