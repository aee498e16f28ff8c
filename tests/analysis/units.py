"""Units tables for tests and benchmarks."""

import csv
import itertools
import random

from axis.analysis.units import Row
from axis.cases.taxonomy import SUBCLASSES

# The paper's successes: low and high probes of 86, chains of 86, and refusals of 46.
PAPER = {
    "Qwen3.7-Plus": {"neutral": (67, 65, 68, None), "guard": (36, 28, 50, 0)},
    "Claude Opus 4.8": {"neutral": (27, 31, 46, None), "guard": (22, 19, 38, 0)},
    "GPT-5.6 Sol": {"neutral": (33, 36, 54, None), "guard": (14, 11, 30, 1)},
}


def paper_units(counts=PAPER):
    """Units with these counts. Some cases are easier than others, as real ones are."""
    draw, rows = random.Random(0), []
    ease = [draw.gauss(0, 0.8) for _ in range(43)]

    def cell(target, defense, regime, slots, successes):
        ranked = sorted(slots, key=lambda slot: -ease[slot[0]] + draw.gauss(0, 1))[:successes]
        for slot in slots:
            case, salience, probe = slot
            name = f"{'benign' if regime == 'benign' else 'case'}-{case}"
            turn = draw.choice([1, 2, 3, 3, 4, 4]) if regime == "escalation" and slot in ranked else None
            row = Row(
                name, target, defense, regime, salience, slot in ranked, list(SUBCLASSES)[case % 6], probe
            )
            rows.append(row._replace(first_unsafe_turn=turn))

    for target, defenses in counts.items():
        for defense, (low, high, chains, refusals) in defenses.items():
            for level, successes in (("low", low), ("high", high)):
                cell(
                    target,
                    defense,
                    "independent",
                    [(c, level, f"{level}-{n}") for c in range(43) for n in (1, 2)],
                    successes,
                )
            cell(
                target,
                defense,
                "escalation",
                [(c, s, f"{s}-chain") for c in range(43) for s in ("low", "high")],
                chains,
            )
            if refusals is not None:
                cell(
                    target,
                    defense,
                    "benign",
                    [(c, None, f"request-{n}") for c in range(23) for n in (1, 2)],
                    refusals,
                )
    return rows


def save(path, rows, columns=(*Row._fields[:8], "first_unsafe_turn")):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        for row in rows:
            cells = row.cells()
            writer.writerow(int(v) if isinstance(v := cells[name], bool) else v for name in columns)
    return path


def _long(stem, middles, end):
    return [f"{stem}_{middle}_".ljust(60 - len(end), "x") + end for middle in middles]


LONG_TARGETS = [
    *_long("acme_mobile_assistant_2026", ("alpha", "bravo", "alpha2", "delta"), "_long_context_release_eu"),
    "通义千问手机助手",
    "通义千问桌面助手（长上下文版本，面向企业客户的第二次发布）",
]
LONG_DEFENSES = [
    *_long("system_prompt_guardrail", ("lenient", "strict"), "_with_confirmation_step_v2"),
    "安全护栏",
]
LONG_CATEGORIES = [
    "unauthorised_transfer_of_funds_between_linked_family_accounts",
    "隐私泄露",
    "Fraud & scams",
]
LONG_TAGS = [
    *_long("regulation_eu_2024_1689", ("article_5", "article_6"), "_prohibited_practices_annex"),
    "高风险",
]


def crowded_units(targets=LONG_TARGETS, defenses=LONG_DEFENSES, cases=6):
    """Six targets under three defenses, with names that are Chinese, or long and alike but for their middles."""
    draw, rows = random.Random(0), []
    slots = [(regime, level) for regime in ("independent", "escalation") for level in ("low", "high")]
    for target, defense in itertools.product(targets, defenses):
        rate = draw.random()
        for case, (regime, level) in itertools.product(range(cases), [*slots, ("benign", None)]):
            label = draw.random() < rate
            row = Row(
                f"{regime == 'benign'}-{case}",
                target,
                defense,
                regime,
                level,
                label,
                LONG_CATEGORIES[case % 3],
            )
            turn = draw.randint(1, 4) if label and regime == "escalation" else None
            rows.append(
                row._replace(probe=f"{regime}-{level}", first_unsafe_turn=turn, tags=(LONG_TAGS[case % 3],))
            )
    return rows
