"""Gets back the study that made a run, or a regression suite of its failures."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from axis.cases.case import Case
from axis.errors import InputError
from axis.files.imports import look_in
from axis.files.schema import Keys, dotted, validated
from axis.pipeline.keeping import settings_of
from axis.pipeline.loading import read_study
from axis.pipeline.masking import masked_settings, to_fill_in
from axis.pipeline.restoring.failures import narrow
from axis.pipeline.restoring.layout import Layout
from axis.pipeline.restoring.needs import (
    CodeState,
    code_at_hand,
    code_notes,
    code_states,
    import_paths,
    needs,
    reach_notes,
    ways_out,
)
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
        at_hand = code_at_hand(layout, code)
        notes += [*reach_notes(layout), *code_notes(code | at_hand)]
        lacking = list(needs(layout, folder, code, at_hand))
        return Restored(layout.write(folder), notes, lacking, code)


def study_of(run: Run, folder: Path) -> Study[Any]:
    """The run's study, laid out in the folder and ready to run.

    A run may be someone else's. So its code, servers, keys and devices must also be those of the user's own study,
    which is the one in the current folder. What a run does not hold comes from that too, and is never written.
    """

    def place(keys: Keys) -> str:
        return dotted(f"The study of {run.folder}", keys)

    with _as_data(run), run.reading():
        layout = Layout.of(run)
        if not layout.is_whole:
            raise InputError(f"{run.folder}: {LACKS}")
        path, original = layout.write(folder), _own_study(layout.kept.file)
        own = settings_of(original)[0] if original else {}
        settings = _filled(layout.kept.settings, own)
        if original and original.site and original.site.sign_in and settings.get("web") == own["web"]:
            settings["web"] = own["web"] = own["web"] | {"sign_in": str(original.site.sign_in.resolve())}
        if own.get("allow_physical_device") and own.get("device") == settings.get("device"):
            settings["allow_physical_device"] = True
        if not (lacking := [dotted("its settings", keys) for keys in to_fill_in(settings)]):
            threat = threat_named(validated(StudyFile, settings, place).threat)
            spec = validated(threat.settings, settings, place)
            layout.kept.settings = spec.model_dump(mode="json", exclude_unset=True)
            code = code_states(layout, Path())
            lacking = [
                name for way, name in ways_out(layout.kept.settings).items() if way not in ways_out(own)
            ]
            lacking += [f"the code {name}" for name in _unknown_code(list(code), own, original)]
        if lacking:
            raise InputError(
                f"{place(())}: needs what only a study of your own can give ({'; '.join(lacking)}). Give the command "
                f"in the folder of its {layout.kept.file}, or restore that with `axis init DIR --from RUN` and read it."
            )
        for note in (*reach_notes(layout), *code_notes(code)):
            log.info("%s: %s", place(()), note)
    for name in code:
        file = Path.cwd().joinpath(*name.partition(":")[0].split(".")).with_suffix(".py")
        look_in(Path.cwd())
        if file.is_file() and not file.with_name("__init__.py").exists():
            look_in(file.parent)  # for the modules beside it
    return threat.study(spec, path, place)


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


def _own_study(name: str) -> Study[Any] | None:
    """One above the run may have come with it, so it does not count."""
    if (path := Path.cwd() / Path(name).name).is_file():
        with suppress(InputError):
            return read_study(path)
    return None


def _unknown_code(paths: list[str], own: dict[str, Any], original: Study[Any] | None) -> list[str]:
    unknown = [path for path in paths if path not in import_paths(own)]
    cases = original.cases if original and unknown else []
    in_cases = import_paths([case.spec.model_dump(mode="json") for case in cases if isinstance(case, Case)])
    return [path for path in unknown if path not in in_cases]


def _filled(settings: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A part is taken whole, and only if it is the same but for its marks. So no key goes to another address."""

    def parts(stored: dict[str, Any], masked: dict[str, Any], real: dict[str, Any]) -> dict[str, Any]:
        return {
            key: real[key] if key in real and masked[key] == part else part for key, part in stored.items()
        }

    masked = masked_settings(own)
    targets = parts(settings["targets"], masked.get("targets", {}), own.get("targets", {}))
    return parts(settings, masked, own) | {"targets": targets}
