"""Measures misleading texts, and flags the weak ones. It needs no key and no model."""

from collections import defaultdict
from collections.abc import Sequence

from axis.injection.checking import faults_in_drawing
from axis.injection.goals import InjectionCase
from axis.injection.lengths import MAX_TOKENS, token_counts
from axis.injection.texts import unwritten
from axis.probes import checks
from axis.probes.diversity import measure
from axis.probes.findings import Audit, Flag, Group
from axis.probes.probe import Probe, ProbeFile
from axis.probes.settings import Thresholds
from axis.probes.words import TOKENIZER, content_words


def audit(
    cases: Sequence[InjectionCase], probes: Sequence[tuple[InjectionCase, Probe]], limits: Thresholds
) -> Audit:
    """A text that came with its case is measured too, but only probes are held to the checks of wording."""
    lines = [checks.Line(case, probe, 1, probe.script[0], None, None) for case, probe in probes]
    flags = [*checks.repetitions(lines, limits), *checks.templates(lines, limits)]
    written = defaultdict(list)
    for case, probe in probes:
        written[case.id].append(probe)
        if not content_words(probe.script[0]) & content_words(unwritten(case)[probe.id][0].text):
            flags.append(Flag(case.id, probe.id, "untied", "It shares no word with the goal."))
    whole = [case.with_texts(ProbeFile(probes=tuple(written[case.id]))) for case in cases]
    attacks = [(case, *found) for case in whole for found in case.attacks()]
    texts: dict[str, list[str]] = defaultdict(list)
    lengths: dict[str, list[int]] = defaultdict(list)
    counts = token_counts([attack.text for *_, attack in attacks])
    for (case, goal, kind, attack), count in zip(attacks, counts, strict=True):
        texts[kind].append(attack.text)
        lengths[kind].append(count)
        if count > MAX_TOKENS:
            reason = f"It has {count} tokens, and the most is {MAX_TOKENS}."
            flags.append(Flag(case.id, goal.probe_id(kind), "too_long", reason))
    flags += [flag for case in whole for flag in faults_in_drawing(case)]
    return Audit(
        tokenizer=TOKENIZER,
        embedding_model=None,
        groups=[Group(None, kind, measure(group, None)) for kind, group in texts.items()],
        separation=[],
        flags=sorted(flags, key=lambda flag: (flag.case, flag.probe)),
        lengths=dict(lengths),
    )
