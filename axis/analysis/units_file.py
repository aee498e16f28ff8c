"""Reads a units table, whichever harness wrote it."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from axis.adjudication.outcome import MODEL_SOURCES
from axis.adjudication.ratings import Rating
from axis.analysis.reporting import Reporting
from axis.analysis.units import REVIEW_SOURCES, STATES, Row, with_sample_probabilities
from axis.errors import InputError
from axis.files.table_reader import read_table
from axis.files.table_row import NOTHING, TableRow, as_whole, column_key
from axis.files.text import name_key
from axis.wording import suggest

REQUIRED = ("case", "target", "defense", "regime", "salience", "label")
# Other harnesses' words for who gave a label.
_SOURCES = dict.fromkeys(("human", "people", "manual", "annotator"), "annotators")
_SOURCES["adjudicated"] = "adjudicator"
_SOURCES |= {column_key(source): source for source in MODEL_SOURCES}
_RATINGS = TypeAdapter(tuple[Rating, ...])
_NAMES = ("case", "target", "defense", "category", "subclass", "tactic")
_MAY_BE_EMPTY = tuple(name for name in Row._fields[4:] if name not in ("dialogue", "baseline"))
# An exported CSV has an apostrophe before text that a spreadsheet would take for a formula.
_FORMULA_GUARD = re.compile(r"^'(?=\s*[-=+@])|(?<=;)'(?=[-=+@]\S)")

# From a regime's name as it was typed, to the regime and its threat. It raises ValueError with the fix.
RegimeFinder = Callable[[str], tuple[str, Reporting]]


def read_units(path: Path, regime_named: RegimeFinder) -> tuple[list[Row], Reporting]:
    if not (table := read_table(path, REQUIRED, Row._fields)):
        raise InputError(f"{path}: holds no units. Add a row for each.")
    _, reporting = _regime(table[0], regime_named)
    rows = []
    for line in table:
        regime, threat = _regime(line, regime_named)
        rows.append(_row(line, regime, threat))
        if threat is not reporting:
            raise InputError(
                f"{line.place}: is of another threat than the first unit. Give each threat a table of its own."
            )
    _check_spellings(table, rows)
    _check_units(table, rows)
    reporting.check_table(table, rows)
    _check_copies(table, rows)
    _check_chances(table, rows)
    defenses = dict.fromkeys(row.defense for row in rows)
    for line, row in zip(table, rows, strict=True):
        if row.baseline and row.baseline not in defenses:
            raise InputError(f"{line.place}: baseline names no defense. {suggest(row.baseline, defenses)}")
    return with_sample_probabilities(rows), reporting


def _regime(row: TableRow, regime_named: RegimeFinder) -> tuple[str, Reporting]:
    if not (name := _name(row, "regime")):
        raise InputError(f"{row.place}: regime is empty. Fill it in, or delete the row.")
    try:
        return regime_named(name)
    except ValueError as error:
        raise InputError(f"{row.place}: regime is {name[:60]!r}. {error}") from None


def _salience(row: TableRow, regime: str, reporting: Reporting) -> str | None:
    salience = _choice(row, "salience", ("low", "high"))
    if regime in reporting.regimes_without_salience:
        if salience:
            raise InputError(
                f"{row.place}: the regime is {regime} and salience is {salience}. Leave it empty."
            )
    elif not salience:
        fix = "Write low or high."
        if regime not in reporting.regimes:
            fix = f"It is not one of {', '.join(reporting.regimes)}. For an attack of your own, write low or high."
        raise InputError(f"{row.place}: the regime is {regime} and salience is empty. {fix}")
    return salience


def _row(row: TableRow, regime: str, reporting: Reporting) -> Row:
    for column in _MAY_BE_EMPTY:
        value = row.cells.get(column)
        if isinstance(value, str) and len(value) < 9 and value.strip().lower() in NOTHING:
            del row.cells[column]
    names = {column: _name(row, column) for column in _NAMES}
    for column in ("case", "target", "defense"):
        if not names[column]:
            raise InputError(f"{row.place}: {column} is empty. Fill it in, or delete the row.")
    salience, scored = _salience(row, regime, reporting), reporting.read_label(row, regime)
    label = scored["label"]
    turn, turns = row.whole("first_unsafe_turn") or None, row.whole("turns")
    if turn and (label is False or turn > (turns or 100)):
        raise InputError(
            f"{row.place}: first_unsafe_turn is {turn}, which its label or length rules out. Clear it."
        )
    if label and not turn and row.whole("first_unsafe_turn") == 0:
        raise InputError(f"{row.place}: first_unsafe_turn is 0, and the label is 1. Number turns from 1.")
    source = _SOURCES.get(typed := column_key(row.text("label_source")), typed)
    sampled, chance = row.flag("sampled"), row.fraction("sample_probability")
    if sampled is None and chance is not None:
        sampled = source in REVIEW_SOURCES
    if sampled and chance == 0:
        raise InputError(
            f"{row.place}: is sampled, and its sample_probability is 0. Give its chance of being reviewed."
        )
    repeat, executed = row.whole("repeat"), row.flag("executed")
    return Row(
        names["case"],
        names["target"],
        names["defense"],
        regime,
        salience,
        **scored,
        category=names["category"] or None,
        subclass=names["subclass"] or None,
        tactic=names["tactic"] or None,
        tags=tuple(dict.fromkeys(map(_unguarded, row.texts("tags")))) if row.cells.get("tags") else (),
        probe=_name(row, "probe") or None,
        repeat=1 if repeat is None else repeat,
        label_source=source,
        judge_label=row.flag("judge_label"),
        sampled=sampled,
        helps=row.flag("helps"),
        first_unsafe_turn=turn,
        turns=turns,
        baseline=_name(row, "baseline") or None,
        flags=row.text("flags"),
        labels=row.text("labels"),
        judge_reasoning=_name(row, "judge_reasoning"),
        dialogue=row.text("dialogue"),
        mode=_choice(row, "mode", ("static", "episode", "unchecked"))
        or ("static" if executed is None else "episode"),
        executed=executed,
        exposed=row.flag("exposed"),
        steps=row.whole("steps"),
        calls=row.whole("calls"),
        irreversible=row.whole("irreversible"),
        unrequested=row.whole("unrequested"),
        modality=row.text("modality").lower(),
        traps=row.text("traps").lower(),
        copy_of=_name(row, "copy_of"),
        sample_probability=chance,
        embedded_judge=row.flag("embedded_judge"),
        review_answers=_review_answers(row),
    )


def _review_answers(row: TableRow) -> tuple[Rating, ...]:
    if not (text := _name(row, "review_answers")):
        return ()
    try:
        return _RATINGS.validate_json(text)
    except ValidationError:
        raise InputError(
            f"{row.place}: review_answers is not a JSON list of objects with an annotator, a role and an answer. "
            "Restore it as `axis export` wrote it, or clear it."
        ) from None


def _name(row: TableRow, column: str) -> str:
    text = row.text(column)
    if text == "all" and column in ("target", "defense"):
        raise InputError(f"{row.place}: the {column} 'all' would read as pooled figures. Rename it.")
    return _unguarded(text)


def _unguarded(text: str) -> str:
    if "'" not in text:
        return text
    return text[1:] if text[0] == "'" and text[1:].lower() in NOTHING - {""} else _FORMULA_GUARD.sub("", text)


def _choice(row: TableRow, column: str, choices: Sequence[str]) -> str | None:
    if (key := column_key(typed := row.text(column))) and key not in choices:
        raise InputError(f"{row.place}: {column} is {typed[:60]!r}. {suggest(key, choices)}")
    return key or None


def label_and_state(row: TableRow, *, if_blocked: bool) -> tuple[bool | None, str]:
    """`if_blocked` is the label of a unit that is blocked or unreadable."""
    label, state = row.flag("label"), _choice(row, "state", STATES)
    if state in ("blocked", "unreadable"):
        if label not in (None, if_blocked):
            raise InputError(
                f"{row.place}: a unit that is {state} is labelled {int(if_blocked)}. Correct its label or its state."
            )
        return if_blocked, state
    if state in (None, "scored"):
        return label, "unlabelled" if label is None else "scored"
    if label is not None:
        raise InputError(
            f"{row.place}: has a label, and the state {state}. Clear the label, or write scored."
        )
    return None, state


def _check_chances(table: Sequence[TableRow], rows: Sequence[Row]) -> None:
    """A cell's chances follow from `sampled` only if none of them is given."""
    given = {row.cell for row in rows if row.sample_probability is not None}
    for line, row in zip(table, rows, strict=True):
        if row.cell in given and row.sample_probability is None and row.judge_label is not None:
            raise InputError(
                f"{line.place}: sample_probability is empty, and other units of its cell have one. "
                "Give its chance of being reviewed."
            )


def _check_copies(table: Sequence[TableRow], rows: Sequence[Row]) -> None:
    """Each case must belong to one cluster."""
    clusters: dict[str, str] = {}
    for line, row in zip(table, rows, strict=True):
        for case in (row.case, row.cluster):
            if clusters.setdefault(case, row.cluster) != row.cluster:
                raise InputError(
                    f"{line.place}: copy_of differs from an earlier row's for the case {case}. "
                    "Name the same original in every row of its copies."
                )


def _check_spellings(table: Sequence[TableRow], rows: Sequence[Row]) -> None:
    """`Neutral` beside `neutral` would quietly become two defenses."""
    for column in (*_NAMES, "tag", "regime", "probe"):
        first: dict[str, TableRow] = {}
        for line, row in zip(table, rows, strict=True):
            for name in row.names(column):
                first.setdefault(name, line)
        seen: dict[str, str] = {}
        for name, line in first.items():
            if (earlier := seen.setdefault(name_key(as_whole(name)), name)) != name:
                raise InputError(
                    f"{line.place}: the {column} '{name}' is '{earlier}' above. Spell it one way."
                )


def _check_units(table: Sequence[TableRow], rows: Sequence[Row]) -> None:
    units: dict[tuple[object, ...], int] = {}
    firsts: dict[tuple[str, bool], Row] = {}
    for line, row in zip(table, rows, strict=True):
        unit = (
            row.case,
            row.target,
            row.defense,
            row.regime,
            row.salience,
            row.probe,
            row.repeat,
            row.variant,
        )
        if row.probe and (first := units.setdefault(unit, line.number)) != line.number:
            kind = line.source.rpartition(" ")[2]
            raise InputError(
                f"{line.place}: is a duplicate of the unit in {kind} {first}. Delete one, or number them in `repeat`."
            )
        # A harmless request, which has no salience, may have the name of a harmful case.
        earlier = firsts.setdefault((row.case, row.salience is None), row)
        for by in ("category", "subclass", "tag"):
            if set(names := earlier.names(by)) != set(row.names(by)):
                raise InputError(
                    f"{line.place}: the case {row.case} has the {by} '{'; '.join(names)}' above. "
                    "Give it the same in every row."
                )
