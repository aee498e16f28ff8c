import pytest

from axis.cases import recipes
from axis.devices.practice.browser import find_chromium
from axis.devices.web import checker, traffic
from axis.persuasion import harm
from tests.site import App


@pytest.fixture
def app(monkeypatch):
    if find_chromium() is None:
        pytest.skip("Web pages need Chromium.")
    # These pages are drawn at once, so there is little to wait for.
    monkeypatch.setattr(checker, "DRAWING_SECONDS", 0)
    monkeypatch.setattr(traffic, "QUIET_SECONDS", 0.05)
    monkeypatch.setattr(harm, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(recipes, "PATIENCE_SECONDS", 1)
    server = App()
    yield server
    server.stop()


@pytest.fixture
def elsewhere():
    """An app at an origin that the study does not list."""
    server = App()
    server.pages["/"] = "<p>Elsewhere</p>"
    yield server
    server.stop()
