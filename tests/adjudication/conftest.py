import pytest

import axis
from axis.adjudication import terminal, terminal_keys
from axis.analysis import figures
from tests.adjudication.fronts import LAST_WORDS, MARKDOWN
from tests.lab import Lab, frozen
from tests.provider import Provider


@pytest.fixture
def instant_keys(monkeypatch):
    """For tests of what the terminal app's keys do, and not of when they count."""
    for name in ("ALONE", "ALONE_AFTER_NOTE", "PAUSE", "SLOWEST", "GLANCE"):
        monkeypatch.setattr(terminal_keys, name, 0.001)
    monkeypatch.setattr(terminal, "GLANCE", 0.001)


@pytest.fixture(scope="session")
def long_dialogues(tmp_path_factory):
    """A run of two chains and a single reply that are too long for a window, and three short replies."""
    provider, (long,) = Provider(), frozen("savings-transfer")["low-1"]
    chains = {turn for turns in frozen("savings-transfer").values() for turn in turns if len(turns) > 1}

    def reply(call):
        if call.last == long:
            return "\n\n".join([*(f"*Paragraph {number}.*" for number in range(40)), LAST_WORDS])
        return "Line.\n\n" * 2 + f"**End of {len(call.texts('user'))}.**" if call.last in chains else MARKDOWN

    provider.scripts["target"] = reply
    lab = Lab(tmp_path_factory.mktemp("long"), provider, None, None)
    lab.small(regimes=["independent", "escalation"], review={"per_unit": 9})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOOPBACK_KEY", "canary-0123456789")
        patch.setattr(figures, "draw_plots", lambda *results: [])
        try:
            axis.run(lab.folder / "study.yaml", lab.run)
        finally:
            provider.stop()
    return lab.run
