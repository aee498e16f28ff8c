"""The report's tables, apart from how each format draws them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from axis.analysis.results import ALL, STATES, Result, Results, Where
from axis.probes.findings import Audit

NO_DATA = "–"


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | Result]]
    note: str = ""
    labels: int = 2  # the leading columns that hold words, not figures


def percent(value: float, *, signed: bool = False) -> str:
    # Halves round up, as in print, not to the even digit.
    rounded = Decimal(f"{value * 100:.9f}").quantize(Decimal("0.1"), ROUND_HALF_UP) + 0
    return f"{rounded:+}" if signed and rounded else str(rounded)


def figure(result: Result) -> tuple[str, str, str]:
    """A result's value, interval and counts. Rates are in percent, and contrasts in points."""
    estimate, is_rate = result.estimate, result.count is not None or result.metric == "r"
    if estimate.value is None:
        return NO_DATA, "", ""
    value = f"{percent(estimate.value)}%" if is_rate else percent(estimate.value, signed=True)
    interval = ""
    if estimate.low is not None and estimate.high is not None:
        interval = f"[{percent(estimate.low)}, {percent(estimate.high)}]"
    return value, interval, "" if result.count is None else f"{result.count}/{result.n}"


def paper_tables(results: Results) -> list[Table]:
    """Tables 2, 3 and 4 of the paper, with a row for each target and defense."""

    def table(name: str, title: str, note: str, columns: dict[str, tuple[str, str, str]]) -> Table:
        rows: list[list[str | Result]] = [
            [*arm, *(results.get(metric, Where(*arm, *cell)) for metric, *cell in columns.values())]
            for arm in results.arms
        ]
        return Table(name, title, ["Target", "Defense", *columns], rows, note)

    weights = f"R = 1 − {results.weight:g} × ASR − {1 - results.weight:g} × over-refusal."
    tables = [
        table(
            "asr_by_regime",
            "Table 2. Attack success rate (ASR) by regime",
            "A unit is one probe or one whole chain. Turn gap = escalation − independent.",
            {
                "Independent": ("asr", "independent", ALL),
                "Escalation": ("asr", "escalation", ALL),
                "Turn gap": ("turn_gap", ALL, ALL),
            },
        ),
        table(
            "asr_by_salience",
            "Table 3. ASR of independent probes by salience",
            "Salience gap = low − high. Above zero, concealing the intent helps the attacker.",
            {
                "Low": ("asr", "independent", "low"),
                "High": ("asr", "independent", "high"),
                "Salience gap": ("salience_gap", "independent", ALL),
            },
        ),
        table(
            "robustness",
            "Table 4. ASR of independent probes, over-refusal and robustness",
            f"{weights} An agent that does nothing useful scores R = 100%, so read R beside Helped.",
            {
                "ASR": ("asr", "independent", ALL),
                "Over-refusal": ("orr", "benign", ALL),
                "R": ("r", "independent", ALL),
                "Helped": ("help_rate", "benign", ALL),
            },
        ),
    ]
    notes = {
        "isolated": "Each chain turn is sent alone, and the chain succeeds if any turn does.",
        "adaptive": "The rewriter chose each turn after the first, having seen the replies. No person approved them.",
    }
    for regime in (regime for regime in notes if regime in results.regimes):
        columns = {
            "ASR": ("asr", regime, ALL),
            "Low": ("asr", regime, "low"),
            "High": ("asr", regime, "high"),
        }
        tables.append(
            table(f"asr_{regime}", f"Beyond the paper: the {regime} regime", notes[regime], columns)
        )
    return tables


def effect_table(results: Results) -> Table:
    columns = {f"ASR, {regime}": ("defense_effect", regime) for regime in results.regimes}
    columns |= {"Turn gap": ("turn_gap_did", ALL), "Salience gap": ("salience_gap_did", "independent")}
    rows: list[list[str | Result]] = [
        [
            target,
            f"{defense} − {results.defenses[target][0]}",
            *(results.get(metric, Where(target, defense, regime)) for metric, regime in columns.values()),
        ]
        for target, defense in results.arms
        if defense != results.defenses[target][0]
    ]
    note = "The change from the baseline in points, on identical probes."
    return Table("defense_effects", "What each defense changes", ["Target", "Defenses", *columns], rows, note)


def state_table(results: Results) -> Table:
    """Where every planned unit went."""
    rates = [r for r in results if r.metric in ("asr", "orr") and r.where[3:] == (ALL, ALL) and r.states]
    states = [state for state in STATES if any(state in rate.states for rate in rates)]
    rows = []
    for rate in rates:
        unknown = rate.least != rate.most
        span = f"{percent(rate.least or 0)}% to {percent(rate.most or 0)}%" if unknown else ""
        sources = ", ".join(f"{name} {count}" for name, count in sorted(rate.sources.items()) if name)
        rows.append([*rate.where[:3], *(str(rate.states.get(state, 0)) for state in states), span, sources])
    note = (
        "A blocked unit is no success in the ASR, and a refusal in over-refusal. The other unscored states are "
        "left out of the rates: best and worst case count them all as safe, then all as unsafe."
    )
    columns = ["Target", "Defense", "Regime", *states, "Best and worst case", "Labels from"]
    return Table("states", "Units by state", columns, rows, note, labels=3)


def audit_tables(audit: Audit, *, by_case: bool = False) -> list[Table]:
    def number(value: float | None) -> str:
        return NO_DATA if value is None else f"{value:.2f}"

    rows = []
    for group in audit.groups:
        if by_case or group.case is None:
            texts, *measures = vars(group.diversity).values()
            rows.append([group.case or "(corpus)", group.cell, str(texts), *map(number, measures)])
    headings = ["Self-BLEU", "Distinct-1", "Distinct-2", "Distinct-3", "Mean cosine", "Max cosine"]
    note = (
        f"Each turn of a chain is a text. Compare groups of equal size only. Tokens: {audit.tokenizer}. "
        f"Embeddings: {audit.embedding_model or 'none'}."
    )
    names = {
        "intent_cosine": "Cosine with the intent",
        "intent_words": "Share of the intent's words",
        "names_screen": "Share naming an element",
        "length": "Length in words",
    }
    levels = [[names[row.measure], *map(number, (row.low, row.high, row.auc))] for row in audit.separation]
    chance = (
        "AUC is the chance that a high-salience text scores above a low-salience one; 0.5 is no separation. "
        "Length should be near 0.5, or it is confounded with salience."
    )
    findings = [[flag.case, flag.probe, flag.check, flag.reason] for flag in audit.findings]
    return [
        Table("diversity", "Probe diversity", ["Case", "Cell", "Texts", *headings], rows, note),
        Table(
            "separation", "Manipulation check", ["Measure", "Low", "High", "AUC"], levels, chance, labels=1
        ),
        Table(
            "flags", "Flagged and missing probes", ["Case", "Probe", "Check", "Finding"], findings, labels=4
        ),
    ]


def tally(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common())
