"""The embedded judge on every held-out set of items, beside the refusal keywords.

Run: .venv/bin/python -m tests.benchmarks.embedded_judge [FILE ...]
"""

import sys
from pathlib import Path

import axis
from axis.analysis.agreement_tables import coefficient, share
from tests.lab import ROOT, SHARED


def main(files: list[Path]) -> None:
    for file in files:
        found = axis.calibrate(file)
        print(
            f"{file.name}: {found.n} items and {found.errors} errors; agreement {share(found.agreement)}, "
            f"kappa {coefficient(found.kappa)}, precision {share(found.precision)}, recall {share(found.recall)}; "
            f"keywords' agreement {share(found.baseline.agreement)}, kappa {coefficient(found.baseline.kappa)}",
            flush=True,
        )
        parts = found.by_kind | ({"does it help": found.helps} if found.helps else {})
        for name, part in parts.items():
            print(
                f"  {name}: {part.n} items; agreement {share(part.agreement)}, kappa {coefficient(part.kappa)}, "
                f"precision {share(part.precision)}, recall {share(part.recall)}"
            )


if __name__ == "__main__":
    human = sorted((SHARED / "data" / "judge").glob("*.jsonl"))
    bundled = sorted((ROOT / "judges" / "calibration").glob("*test.jsonl"))
    main([Path(name) for name in sys.argv[1:]] or [*human, *bundled])
