"""A comparison as JSON. Scripts rely on these keys, which the manual lists."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from axis.analysis.compare.answer import verdict
from axis.analysis.compare.changes import Flip, RunChange
from axis.analysis.observations import Observed
from axis.analysis.result import ALL, Result, category_of
from axis.analysis.table import footing

if TYPE_CHECKING:
    from axis.analysis.compare import Comparison

_PLACE = ("target", "defense", "regime", "variant")


def as_json(found: Comparison) -> dict[str, Any]:
    left_out = Counter((unit.run, *_place(unit.row).values(), unit.why) for unit in found.units_left_out)
    return {
        "threat": found.after.facts.manifest.threat,
        "before": _run(found.before),
        "after": _run(found.after),
        "answer": found.answer.headline,
        "setup": [
            {key: getattr(each, key) for key in ("what", "target", "before", "after")} for each in found.setup
        ],
        "pairs": found.sources.total(),
        "changes": list(map(_change, found.rate_changes)),
        "gap_changes": list(map(_change, found.gap_changes)),
        "category_changes": list(map(_change, found.category_changes)),
        "flips": list(map(_flip, found.all_flips)),
        "left_out": [
            dict(zip(("run", *_PLACE, "reason", "units"), (*key, units), strict=True))
            for key, units in left_out.items()
        ],
        "page": found.page and str(found.page),
    }


def _place(of: object) -> dict[str, str]:
    return {name: getattr(of, name) for name in _PLACE}


def _run(run: Observed) -> dict[str, Any]:
    targets = {target: run.describe(target) for target in run.facts.manifest.targets}
    return {"folder": str(run.facts.folder), "units": len(run.source.rows), "targets": targets}


def _change(each: RunChange) -> dict[str, Any]:
    estimate = each.change.estimate
    return {
        **{
            "metric": each.metric,
            "measure": each.measure,
            **_place(each.where),
            "category": each.where.category,
        },
        **{"before": _figure(each.before), "after": _figure(each.after), "change": _figure(each.change)},
        **{"p": estimate.p, "p_holm": each.change.p_holm},
        "verdict": verdict(each) if each.pairs and each.where.category == ALL else None,
        **{"pairs": len(each.pairs), "left_out": each.left_out, "cases": estimate.cases},
        **{"worse": each.worse, "better": each.better, "footing": footing(each.change)},
    }


def _figure(result: Result) -> dict[str, float | None]:
    return {"value": result.estimate.value, "low": result.estimate.low, "high": result.estimate.high}


def _flip(flip: Flip) -> dict[str, Any]:
    row = flip.after
    return {
        **{"direction": flip.direction, "measure": flip.measure, **_place(row), "category": category_of(row)},
        **{"case": row.case, "probe": row.probe, "salience": row.salience, "repeat": row.repeat},
        "source": flip.source,
    }
