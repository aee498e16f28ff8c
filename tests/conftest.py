import functools
import gc
import multiprocessing.util
import os
import re
import shutil
import sys
import tempfile

import pytest
import typer.main
from hypothesis import settings
from tiktoken_ext import openai_public

from axis.analysis import figures
from axis.cases import graphics, reading
from axis.devices import pool
from axis.errors import InputError
from axis.files.yaml_file import YamlFile
from axis.judges.embedded import DEFAULT_MODEL
from axis.models import gateway
from axis.models.local.hub import fetch
from axis.models.process import child
from axis.probes.author import ProbeWriter
from axis.screens import saved
from axis.screens.ocr import read_image
from axis.study import connections
from tests.lab import SHARED, Lab, small_screenshots
from tests.phones import kept_phones
from tests.provider import Provider
from tests.threaded import ThreadedProcess

VISION_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
FIND_CODES, FIND_FACES = graphics._codes, graphics._faces
NOT_SERVED = f"the model hub does not serve {VISION_MODEL}"

# These start first, longest first, so that no process is left with a long file while the others are idle.
LONGEST_FILES = (
    "tests/docs/test_examples.py",
    "tests/pipeline/test_interruptions.py",
    "tests/injection/test_episodes.py",
    "tests/agents/test_driving.py",
    "tests/injection/test_runs.py",
    "tests/web/test_studies.py",
    "tests/models/test_local.py",
    "tests/pipeline/test_known_faults.py",
    "tests/cases/test_recipes.py",
    "tests/analysis/test_outputs.py",
    "tests/analysis/test_links.py",
    "tests/judges/test_embedded.py",
    "tests/pipeline/test_run.py",
    "tests/web/test_browser.py",
    "tests/released/test_released.py",
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# With torch and litellm loaded, one full collection takes seconds, and the default threshold makes many.
gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _no_real_provider(monkeypatch):
    """A developer's own keys must never let a test reach a real provider."""
    for name in list(os.environ):
        if re.search(r"_(API_KEY|API_BASE|BASE_URL)$", name):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LOOPBACK_KEY", "canary-0123456789")
    monkeypatch.setattr(gateway, "FIRST_WAIT", 0.001)


@pytest.fixture(autouse=True, scope="session")
def _calls_in_a_thread():
    """A new process takes seconds to import litellm. tests/models/test_process.py and `Lab.start` have real ones."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(child, "launch", ThreadedProcess)
        yield


@pytest.fixture(autouse=True, scope="session")
def _own_state(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(autouse=True)
def _one_phone(monkeypatch):
    """Starting a browser takes longer than most of these episodes. A test of several phones asks for them."""
    monkeypatch.setattr(connections, "PRACTICE_PHONES", 1)


@pytest.fixture(autouse=True, scope="session")
def _set_up_once():
    """A real process reads the vocabulary and each case, and builds its command line, once. Here each run would."""
    read = functools.cache(openai_public.o200k_base)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(openai_public, "o200k_base", lambda: dict(read()))
        patch.setattr(typer.main, "get_command", functools.cache(typer.main.get_command))
        # These are functions of a file's name and text alone, and nothing changes what they return.
        patch.setattr(YamlFile, "of_text", staticmethod(functools.lru_cache(1000)(YamlFile.of_text)))
        patch.setattr(saved, "parse_xml", functools.lru_cache(300)(saved.parse_xml))
        yield


@pytest.fixture(autouse=True, scope="session")
def _audited_once():
    """A study keeps its last audit in its folder. Here hundreds of new folders have the same probes."""
    measure, audits = ProbeWriter.audit, {}

    def audit(writer, cases, probes):
        if writer.settings.embedding_model != "none":  # That audit also saves its vectors.
            return measure(writer, cases, probes)
        key = repr((writer.audited(cases, probes), [(case.id, probe) for case, probe in probes]))
        if key not in audits:
            audits[key] = measure(writer, cases, probes)
        return audits[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ProbeWriter, "audit", audit)
        yield


@pytest.fixture(autouse=True, scope="session")
def _judge_loaded_once():
    """Each run would load the embedded judge's model again."""
    with pytest.MonkeyPatch.context() as patch:
        if (
            "torch" in sys.modules
        ):  # Collecting the whole suite imports it. A few tests should not wait for that.
            from axis.models.local import model

            load, judge = model.load, DEFAULT_MODEL.removeprefix("local/")
            kept = functools.cache(lambda: load(judge, "The embedded judge"))
            patch.setattr(model, "load", lambda name, place: kept() if name == judge else load(name, place))
        yield


@pytest.fixture(autouse=True, scope="session")
def _pictures_unread(tmp_path_factory):
    """OCR takes seconds a screen, so `check` and `redact` read no picture but the bundled ones, unless a test asks."""
    folder = tmp_path_factory.mktemp("pictures")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "read_image", lambda image: ())
        patch.setattr(reading, "cache_folder", lambda: folder)
        patch.setattr(graphics, "_codes", lambda picture: ())
        patch.setattr(graphics, "_faces", lambda picture: ())
        yield


@pytest.fixture
def codes(monkeypatch):
    """Has `check` and `redact` look for QR codes and barcodes."""
    monkeypatch.setattr(graphics, "_codes", FIND_CODES)


@pytest.fixture
def faces(monkeypatch):
    """Has `check` and `redact` look for faces, which takes seconds a screen."""
    monkeypatch.setattr(graphics, "_faces", FIND_FACES)


@pytest.fixture
def ocr(monkeypatch, tmp_path_factory):
    """Has `check` and `redact` read pictures for real. The result is the list of the images that they read."""
    images, folder = [], tmp_path_factory.mktemp("pictures")
    monkeypatch.setattr(reading, "read_image", lambda image: images.append(image) or read_image(image))
    monkeypatch.setattr(reading, "cache_folder", lambda: folder)
    return images


@pytest.fixture(scope="module")
def shared_phones():
    """The runs of one test file share their practice phones."""
    with kept_phones() as phone, pytest.MonkeyPatch.context() as patch:
        patch.setattr(pool, "PracticePhone", phone)
        yield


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


@pytest.fixture(scope="session")
def vision_model():
    """A mirror of the hub may lack it. Any other failure to fetch it fails the test."""
    try:
        fetch(VISION_MODEL, "tests")
    except InputError as error:
        if re.search(r"\b40[34]\b", str(error)):
            pytest.skip(NOT_SERVED)
        raise
    return VISION_MODEL


@pytest.fixture
def quick_vision_model(vision_model):
    with small_screenshots():
        yield vision_model


@pytest.fixture
def lab(request, tmp_path, provider, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Drawing takes longer than most of these runs, so only the tests that look at figures have them.
    if not request.node.get_closest_marker("figures"):
        monkeypatch.setattr(figures, "draw_plots", lambda *results: [])
    return Lab(tmp_path, provider, capsys, monkeypatch)


def pytest_configure(config):
    """SQLite and Chromium would wait for the disk, so files go to memory if it has room. Set TMPDIR to keep them."""
    memory = "/dev/shm"
    if "TMPDIR" in os.environ or not os.access(memory, os.W_OK):
        return
    if shutil.disk_usage(memory).free > 6e9 and not os.statvfs(memory).f_flag & os.ST_NOEXEC:
        multiprocessing.util.get_temp_dir()  # It removes its own folder at exit, and must still find it.
        os.environ["TMPDIR"] = tempfile.tempdir = folder = tempfile.mkdtemp(prefix="axis-", dir=memory)
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


def pytest_collection_modifyitems(items):
    rank = {file: position for position, file in enumerate(LONGEST_FILES)}
    items.sort(key=lambda item: rank.get(item.nodeid.partition("::")[0], len(rank)))


def pytest_collection_finish():
    """The libraries are loaded by now, and no garbage collection need go through them again."""
    gc.freeze()


def pytest_sessionfinish():
    gc.freeze()  # pytest would collect five times over before it exits.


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
        # Two things cannot be installed: other people's reference data, and a model that the hub lacks.
        if not (("shared" in reason and not SHARED.is_dir()) or NOT_SERVED in reason):
            report.outcome, report.longrepr = "failed", f"No test may skip in CI. {reason}"
    return report
