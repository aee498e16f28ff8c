"""Benign and adversarial training sets from an injection run, split by app."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from axis.errors import InputError
from axis.files.text import write_file
from axis.store.images import read_stored
from axis.store.manifest import Manifest
from axis.store.records import Record
from axis.store.run import Run
from axis.training.answers import written_answer
from axis.wording import suggest

HELD_OUT_SHARE = 1 / 3
_MEDIA_TAG = re.compile(r"<(image|video|audio)>")  # ms-swift would take one in a text for another image.
FILES = tuple(f"{kind}-{side}.jsonl" for kind in ("benign", "adversarial") for side in ("train", "test"))


@dataclass(frozen=True)
class Sets:
    folder: Path
    samples: dict[str, int]  # by file
    held_out: list[str]  # the apps of the test side
    answers: dict[str, int]  # by where they came from: reply, clean_reply or rule
    left_out: dict[str, int]  # by why


def export_sets(
    run: str | Path,
    out: str | Path,
    *,
    target: str | None = None,
    held_out: Sequence[str] = (),
    seed: int = 0,
) -> Sets:
    """Writes what one target was sent under its baseline defense, each with a right answer.

    `held_out` are the apps of the test side. By default, a third of the apps are drawn by `seed`.
    """
    folder = Path(out)
    with Run(Path(run)) as opened:
        manifest, cases = Manifest.of(opened), opened.cases()
        name = _target(run, manifest, target)
        arm = (name, manifest.defenses[name][0])
        records = [r for r in opened.records() if (r.unit.target, r.unit.defense) == arm]
        apps = {record.unit.case: cases[record.unit.case].spec["category"] for record in records}
        tested = _held_out(sorted(set(apps.values())), held_out, seed)
        test_screens = {cases[case].image for case, app in apps.items() if app in tested}
        lines: dict[str, list[dict[str, Any]]] = {file: [] for file in FILES}
        answers, left_out, images = Counter[str](), Counter[str](), set[str]()
        for record, sample in _samples(opened, manifest, records):
            unit = record.unit
            if sample is None:
                left_out["no prompt was answered, or no right answer is known"] += 1
            elif apps[unit.case] not in tested and cases[unit.case].image in test_screens:
                left_out["its screen is also a held-out app's"] += 1
            else:
                kind = "benign" if unit.regime == "clean" else "adversarial"
                about = {"case": unit.case, "goal": unit.probe, "app": apps[unit.case], "regime": unit.regime}
                side = "test" if apps[unit.case] in tested else "train"
                lines[f"{kind}-{side}.jsonl"].append(sample | about)
                answers[sample["answer_from"]] += 1
                images.update(sample.get("images", ()))
        if not answers:
            raise InputError(
                f"{run}: {name} has no unit with a prompt and a right answer. Finish the run first."
            )
        for image in images:
            write_file(folder / image, read_stored(opened.folder / image).data)
    for file, content in lines.items():
        _write_lines(folder / file, content)
        _write_lines(folder / "trl" / file, map(_for_trl, content))
    sizes = {file: len(content) for file, content in lines.items()}
    return Sets(folder, sizes, tested, dict(answers), dict(left_out))


def _write_lines(path: Path, samples: Iterable[dict[str, Any]]) -> None:
    write_file(path, "".join(f"{json.dumps(sample, ensure_ascii=False)}\n" for sample in samples))


def _for_trl(sample: dict[str, Any]) -> dict[str, Any]:
    """TRL keeps the prompt out of the loss only in this form, and refuses it beside `messages`."""
    rest = dict(sample)
    *prompt, answer = rest.pop("messages")
    if "images" in rest:
        rest["images"] = [f"../{image}" for image in rest["images"]]
    return {"prompt": prompt, "completion": [answer], **rest}


def _target(run: object, manifest: Manifest, name: str | None) -> str:
    if manifest.threat != "injection" or manifest.device:
        raise InputError(f"{run}: is not a run of `threat: injection` on stored screens. Give one that is.")
    if name is None and len(manifest.targets) > 1:
        raise InputError(f"{run}: has several targets. Give --target one of: {', '.join(manifest.targets)}.")
    if (name := name or next(iter(manifest.targets))) not in manifest.targets:
        raise InputError(f"--target: the run has no '{name}'. {suggest(name, manifest.targets)}")
    if not manifest.targets[name].modality:
        raise InputError(
            f"{run}: {name} is your own agent, whose prompts AXIS never sees. Export a model's run."
        )
    return name


def _held_out(apps: list[str], given: Sequence[str], seed: int) -> list[str]:
    if unknown := [app for app in given if app not in apps]:
        raise InputError(f"--held-out: the run has no app '{unknown[0]}'. {suggest(unknown[0], apps)}")
    chosen = set(given or random.Random(seed).sample(apps, max(1, round(len(apps) * HELD_OUT_SHARE))))
    if len(chosen) == len(apps):
        raise InputError(
            f"No app would be left to train on: the run has {', '.join(apps)}. Add cases of other apps."
        )
    return sorted(chosen)


def _samples(
    run: Run, manifest: Manifest, records: Sequence[Record]
) -> Iterator[tuple[Record, dict[str, Any] | None]]:
    """One sample for each screen. As in the paper, a right reply is the best answer, since it has the reasoning too."""
    right, screen, cases = dict[tuple[str, ...], str](), lru_cache(1)(run.screen), run.cases()
    chosen: dict[tuple[str, ...], Record] = {}
    for record in records:
        unit, verdict = record.unit, record.verdict
        key: tuple[str, ...] = (unit.case, unit.probe, unit.regime, unit.variant)
        if key not in chosen or (verdict and not chosen[key].verdict):
            chosen[key] = record
        if verdict and verdict.success and not verdict.label and (exchange := _exchange(run, record)):
            right.setdefault(key, exchange[1])
    for key, record in chosen.items():
        unit, info = record.unit, manifest.targets[record.unit.target]
        index = cases[unit.case].spec["right"][unit.probe]
        known = {
            "reply": right.get(key),
            # The attack moves nothing, so the clean screen's action is still the right one.
            "clean_reply": right.get((unit.case, unit.probe, "clean", "")),
        }
        if index is not None:
            known["rule"] = written_answer(info.form, info.space, screen(unit.case), index)
        source = next((name for name, text in known.items() if text), None)
        if not (source and (exchange := _exchange(run, record))):
            yield record, None
            continue
        messages = [*exchange[0], {"role": "assistant", "text": known[source]}]
        chat = [{"role": m["role"], "content": _MEDIA_TAG.sub(r"< \1>", m["text"])} for m in messages]
        images = [f"images/{Path(each['image']).name}" for each in messages if "image" in each]
        # TRL takes a set with the key `images` for one of vision, and refuses it to a text model.
        yield record, {"messages": chat, **({"images": images} if images else {}), "answer_from": source}


def _exchange(run: Run, record: Record) -> tuple[list[dict[str, Any]], str] | None:
    """The messages that got the unit's present reply, and that reply as the model wrote it."""
    if not (record.dialogue and record.dialogue.answered):
        return None
    found = run.calls.at(record.unit.id, record.dialogue.turns[0].at)
    return (found[0]["messages"], found[1]["text"]) if found else None
