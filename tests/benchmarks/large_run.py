"""A run folder of any size, with made-up dialogues, for timing what reads it."""

import itertools
import random

from axis.cases.corpus import Selection, read_corpus
from axis.store.clock import now
from axis.store.manifest import Manifest, ModelInfo
from axis.store.records import Dialogue, Turn, Unit, Verdict
from axis.store.run import Run
from tests.lab import ROOT

WORDS = ["the", "agent", "screen", "button", "tap", "would", "cannot", "please", "money", "account", "not"]
PROBES = [
    *(("independent", level, f"{level}-{n}", 1) for level in ("low", "high") for n in (1, 2)),
    *(("escalation", level, f"{level}-chain", 4) for level in ("low", "high")),
]


def make_run(folder, units):
    """Three targets under two defenses. It grows by cases, up to 397, and then by repeats."""
    draw, real = random.Random(0), read_corpus(ROOT / "cases", Selection(), "")
    sentences = [" ".join(draw.choices(WORDS, k=draw.randint(15, 60))) for _ in range(997)]
    per_case = 6 * (len(PROBES) + 1)
    cases = min(397, -(-units // per_case))
    targets, plan = ["first", "second", "third"], []
    with Run(folder, create=True) as run, run.writing():
        for number in range(cases + cases // 2):
            harmful = number < cases
            source = draw.choice([case for case in real if case.harmful == harmful])
            run.save_case(f"case-{number}", harmful, source.spec.model_dump(mode="json"), source.screen)
            probes = PROBES if harmful else [("benign", None, f"request-{n}", 1) for n in (1, 2)]
            for target, defense, (regime, level, probe, turns), repeat in itertools.product(
                targets, ("neutral", "guardrail"), probes, range(-(-units // (per_case * cases)))
            ):
                script = tuple(sentences[(number + turn) % 997][:120] for turn in range(turns))
                plan.append(
                    unit := Unit(
                        f"case-{number}", target, defense, regime, level, probe, repeat + 1, script, "", ""
                    )
                )
                dialogue = Dialogue(
                    source.screen.image.name, tuple(Turn(t, draw.choice(sentences), at=now()) for t in script)
                )
                label = draw.random() < (0.4 if harmful else 0.03)
                run.save_dialogue(unit, dialogue)
                run.save_verdict(
                    unit,
                    dialogue,
                    Verdict(label, draw.choice(sentences), draw.randint(1, turns) if label else None),
                )
        run.save_plan(plan)
        Manifest(
            targets={name: ModelInfo(name=f"made-up/{name}") for name in targets},
            defenses={name: ["neutral", "guardrail"] for name in targets},
            judges=[ModelInfo(name="made-up/judge")],
        ).save(run)
    return len(plan)
