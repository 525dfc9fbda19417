import pytest

from petilla import head_start
from petilla.studies import open_study
from tests.browser import serving, visit


def test_streamlit_still_has_each_script_that_is_fetched_early():
    assert [name for name in head_start.FIGURES if f"./static/js/{name}." not in head_start._shell([name])] == []


@pytest.mark.parametrize("base", ["", "/lab"])
def test_a_deep_link_finds_the_server_at_once_and_asks_no_other(page, tmp_path, base):
    study, failed = open_study(tmp_path / "s.duckdb", create=True), []
    page.on("response", lambda response: response.status >= 400 and failed.append(response.url))
    with serving(study.path, base=base) as server:
        page.route(lambda url: not url.startswith(server.url), lambda away: failed.append(away.request.url))
        assert "needs ratings" in visit(page, f"{server.url}/agreement")
        assert page.locator("link[rel~=icon]").get_attribute("href").startswith("data:")
    assert failed == []
