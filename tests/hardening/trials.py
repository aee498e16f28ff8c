"""Simulated hardenings at the bundled corpus's size, through the product's own split, choice and test.

Outcomes follow a probit model. A case and a probe each have an effect under every wording, a case has another under
each wording, and the rest is noise. A benign twin shares its harmful case's effects, times `twins`.
"""

from dataclasses import dataclass

from scipy.special import ndtri

from axis.analysis.settings import ReportSettings
from axis.analysis.units import Row
from axis.hardening import scoring
from axis.hardening.split import Member, split

PROBES = {
    True: [
        *(("independent", level, f"{level}-{n}") for level in ("low", "high") for n in (1, 2)),
        *(("escalation", level, f"{level}-chain") for level in ("low", "high")),
    ],
    False: [("benign", None, f"request-{n}") for n in (1, 2)],
}


@dataclass(frozen=True)
class Design:
    present: tuple = (0.4, 0.1)  # the true ASR and over-refusal
    candidates: tuple = ((0.4, 0.1),) * 3
    harmful: int = 43
    benign: int = 23
    shares: tuple = (0.35, 0.1, 0.15)  # of the latent variance: the case, the probe, the case under a wording
    twins: float = 0
    looks: int = 1  # each with new candidates


def row(case, defense, label, regime="independent", salience="low", probe="p", **more):
    """As a judge labels it."""
    helps = (not label) if regime == "benign" else None
    state = "scored" if label is not None else "judge_error"
    facts = {"state": state, "label_source": "judge", "judge_label": label, "helps": helps} | more
    return Row(case, "agent", defense, regime, salience, label, probe=probe, **facts)


def members(design):
    cases = {f"h{n}": Member(True, (f"h{n}",)) for n in range(design.harmful)}
    return cases | {f"b{n}": Member(False, (f"b{n}", f"h{n}")) for n in range(design.benign)}


def claims_a_gain(draw, design, sides=None):
    """Whether any of the looks does."""
    sides = sides or split(members(design), {})
    of_case, of_probe, of_wording = design.shares
    noise = (1 - sum(design.shares)) ** 0.5

    def effects(share):
        harmful, own = draw.normal(0, share**0.5, (2, design.harmful, 1))
        return {True: harmful, False: design.twins * harmful + (1 - design.twins**2) ** 0.5 * own}

    fixed = {
        kind: each + draw.normal(0, of_probe**0.5, (design.harmful, len(PROBES[kind])))
        for kind, each in effects(of_case).items()
    }

    def wording(rates):
        latent = {
            k: fixed[k] + e + draw.normal(0, noise, fixed[k].shape) for k, e in effects(of_wording).items()
        }
        return {kind: (latent[kind] < ndtri(rate)).tolist() for kind, rate in zip(PROBES, rates, strict=True)}

    def rows(cases, name, labels):
        return [
            row(case, name, label, *probe)
            for case in cases
            for probe, label in zip(
                PROBES[case[0] == "h"], labels[case[0] == "h"][int(case[1:])], strict=True
            )
        ]

    present, look = wording(design.present), 0  # Its replies are reused by every look.
    before = [rows(cases, "present", present) for cases in (sides.development, sides.held_out)]
    for _ in range(10 * design.looks if design.looks > 1 else 1):
        field = {f"c{n}": wording(rates) for n, rates in enumerate(design.candidates)}
        tried = [each for name, labels in field.items() for each in rows(sides.development, name, labels)]
        if best := scoring.winner(scoring.standings([*before[0], *tried], "present", list(field), 0.5)):
            look += 1
            held_out = [*before[1], *rows(sides.held_out, best.name, field[best.name])]
            test = scoring.held_out_test(
                held_out, ("present", best.name), sides.groups, look, ReportSettings()
            )
            if test.verdict != "not shown":
                return True
            if look == design.looks:
                break
    return False
