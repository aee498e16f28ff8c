"""Gets back the study that made a run, or a regression suite of its failures."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from axis.errors import InputError
from axis.files.imports import look_in
from axis.files.schema import dotted, validated
from axis.pipeline.loading import read_study
from axis.pipeline.restoring.failures import narrow
from axis.pipeline.restoring.keeping import settings_of
from axis.pipeline.restoring.layout import Layout
from axis.pipeline.restoring.masking import masked_settings, to_fill_in
from axis.pipeline.restoring.needs import CodeState, code_notes, code_states, import_paths, needs, reach_notes
from axis.pipeline.restoring.released import LACKS
from axis.pipeline.threats import threat_named
from axis.store.run import Run
from axis.study.file import StudyFile
from axis.study.study import Study
from axis.wording import counted, first_line

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Restored:
    study: Path
    notes: list[str]  # what it has, and what it would run and reach
    needs: list[str]  # what someone must do before it runs
    code: dict[str, dict[str, CodeState]]  # by import path and source file


def restore(
    run: Run,
    folder: Path,
    *,
    failures: bool = False,
    targets: Sequence[str] = (),
    defenses: Sequence[str] = (),
) -> Restored:
    """It imports none of the study's code, and calls no model."""
    with _as_data(run), run.reading():
        layout = Layout.of(run)
        if failures:
            notes = narrow(layout, targets, defenses)
        else:
            probes = sum(len(file.probes) for file in layout.probes.values())
            notes = [f"It has {counted(len(layout.kept.cases), 'case')} and {counted(probes, 'probe')}."]
        code = code_states(layout, folder)
        notes += [*reach_notes(layout), *code_notes(code)]
        lacking = list(needs(layout, folder, code))
        return Restored(layout.write(folder), notes, lacking, code)


def study_of(run: Run, folder: Path, **changes: Any) -> Study[Any]:
    """The run's study, laid out in the folder and ready to run. `changes` replace its settings, and None removes one.

    `targets` may be a list of the names to keep, and `defenses` replaces those of every target. What a run does not
    hold comes from the user's own study file, if that is at hand, and is never written to the folder.
    """
    with _as_data(run), run.reading():
        layout = Layout.of(run)
        if not layout.is_whole:
            raise InputError(f"{run.folder}: {LACKS}")
        path, original = layout.write(folder), _original(run, layout.kept.file)
        own = settings_of(original)[0] if original else {}
        layout.kept.settings = settings = _changed(_filled(layout.kept.settings, own), changes)
        if original and original.site and original.site.sign_in and settings.get("web") == own["web"]:
            settings["web"] = own["web"] | {"sign_in": str(original.site.sign_in.resolve())}
        if own.get("allow_physical_device") and own.get("device") == settings.get("device"):
            settings["allow_physical_device"] = True
        home = original.folder if original and original.folder else folder
        code = code_states(layout, home)
        notes = [*reach_notes(layout), *code_notes(code)]
    title = f"The study of {run.folder}"
    lacking = [dotted("its settings", keys) for keys in to_fill_in(settings)]
    # Only code that the user's own study names is run, and never what a run alone asks for.
    known = import_paths([own, changes])
    lacking += [
        f"the code {name}" for name in (import_paths(settings) if original else code) if name not in known
    ]
    if lacking:
        raise InputError(
            f"{title}: needs what a run does not hold ({'; '.join(lacking)}). Give the command in the folder of its "
            f"{layout.kept.file}, or restore that with `axis init DIR --from RUN` and complete it."
        )
    for note in notes:
        log.info("%s: %s", title, note)
    if code:
        beside = (home / file for files in code.values() for file in files if files[file] != "missing")
        for place in {home, *(file.parent for file in beside if not file.with_name("__init__.py").exists())}:
            look_in(place.resolve())
    threat = threat_named(validated(StudyFile, settings, lambda keys: dotted(title, keys)).threat)
    spec = validated(threat.settings, settings, lambda keys: dotted(title, keys))
    return threat.study(spec, path, lambda keys: dotted(title, keys))


@contextmanager
def _as_data(run: Run) -> Iterator[None]:
    """Anyone may have written what a run says of its study."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"{type(error).__name__}: {first_line(error)}"
        raise InputError(
            f"{run.folder}: its record of the study is damaged ({cause}). Get another copy."
        ) from error


def _original(run: Run, name: str) -> Study[Any] | None:
    """Above the run or in the current folder, and never outside that."""
    here = Path.cwd().resolve()
    for folder in (run.folder.resolve().parent.parent, here):
        if folder.is_relative_to(here) and (path := folder / Path(name).name).is_file():
            with suppress(InputError):
                return read_study(path)
    return None


def _filled(settings: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A part is taken whole, and only if it is the same but for its marks. So no key goes to another address."""

    def parts(stored: dict[str, Any], masked: dict[str, Any], real: dict[str, Any]) -> dict[str, Any]:
        return {
            key: real[key] if key in real and masked[key] == part else part for key, part in stored.items()
        }

    masked = masked_settings(own)
    targets = parts(settings["targets"], masked.get("targets", {}), own.get("targets", {}))
    return parts(settings, masked, own) | {"targets": targets}


def _changed(settings: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    targets = changes.get("targets", settings["targets"])
    if isinstance(targets, list | tuple):
        targets = {name: settings["targets"][name] for name in targets}
    if "defenses" in changes:
        targets = {name: {k: v for k, v in each.items() if k != "defenses"} for name, each in targets.items()}
    merged = settings | changes | {"targets": targets}
    return {key: value for key, value in merged.items() if value is not None}
