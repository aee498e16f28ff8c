import os
import re

import pytest
from hypothesis import settings

from axis.analysis import figures
from axis.models import gateway
from tests.lab import SHARED, Lab
from tests.provider import Provider

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_real_provider(monkeypatch):
    """A developer's own keys must never let a test reach a real provider."""
    for name in list(os.environ):
        if re.search(r"_(API_KEY|API_BASE|BASE_URL)$", name):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LOOPBACK_KEY", "canary-0123456789")
    monkeypatch.setattr(gateway, "FIRST_WAIT", 0.001)


@pytest.fixture
def provider():
    server = Provider()
    yield server
    server.stop()


@pytest.fixture
def other_provider():
    server = Provider()
    yield server
    server.stop()


@pytest.fixture
def lab(request, tmp_path, provider, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Drawing takes longer than most of these runs, so only the tests that look at figures have them.
    if not request.node.get_closest_marker("figures"):
        monkeypatch.setattr(figures, "draw_plots", lambda results: [])
    return Lab(tmp_path, provider, capsys, monkeypatch)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _without_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _without_skips((yield))


def _without_skips(report):
    """CI installs all that the tests need, so there a skip is a test that silently never ran."""
    if report.skipped and os.environ.get("AXIS_NO_SKIPS"):
        reason = report.longrepr[2]
        # The reference data is other people's, and cannot be installed.
        if "shared" not in reason or SHARED.is_dir():
            report.outcome, report.longrepr = "failed", f"No test may skip in CI. {reason}"
    return report
