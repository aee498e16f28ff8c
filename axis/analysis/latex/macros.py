"""Every figure under a key, since a command's name cannot hold digits or most of what a target's can."""

import re
from collections.abc import Sequence

from axis.analysis.finding import Finding
from axis.analysis.latex.findings import sentences, verdict
from axis.analysis.latex.text import escape, number, prose
from axis.analysis.result import ALL, SLICED_BY, ResultSet, Slice
from axis.analysis.table import figure, footing, p_in_words

_HEAD = r"""% \AxisValue{KEY}, \AxisInterval{KEY} and \AxisCount{KEY} give the figures of results.csv.
% A key is metric/target/defense/regime, then any salience, category, variant, modality, turn or rival.
% A figure of slices.csv ends in subclass/NAME, tactic/NAME or tag/NAME.
% \AxisFooting{KEY} says whether the figure rests on a judge alone, is judge-corrected or is model-labelled.
% A contrast has \AxisP{KEY}, its unadjusted p-value. A primary one also has \AxisHolmP{KEY}, the
% Holm-adjusted p-value, \AxisVerdict{KEY}, and \AxisFinding{KEY}, which is the finding in sentences.
\providecommand{\AxisGet}[2]{\ifcsname axis:#1:#2\endcsname\csname axis:#1:#2\endcsname%
  \else\errmessage{No AXIS figure with the key #2 has a #1}\fi}
\providecommand{\AxisPut}[3]{\expandafter\gdef\csname axis:#1:#2\endcsname{#3}}
\providecommand{\AxisSet}[5]{\AxisPut{Value}{#1}{#2}\AxisPut{Interval}{#1}{#3}%
  \AxisPut{Count}{#1}{#4}\AxisPut{Footing}{#1}{#5}}"""
_PARTS = ("Value", "Interval", "Count", "Footing", "P", "HolmP", "Verdict", "Finding")


class Slugs:
    """Gives each name a different form that is safe in a key or a file name."""

    def __init__(self, unsafe: str, dash: str) -> None:
        self._unsafe, self._dash = unsafe, dash
        self._given: dict[str, str] = {}

    def of(self, name: str) -> str:
        if name not in self._given:
            plain = re.sub(self._unsafe, self._dash, name.lower())[:100].strip(self._dash) or "unnamed"
            slug, number = plain, 1
            while slug in self._given.values():
                number += 1
                slug = f"{plain}{self._dash}{number}"
            self._given[name] = slug
        return self._given[name]


class _Keys:
    def __init__(self, built_in_regimes: Sequence[str]) -> None:
        self.targets, self.defenses, self._regimes, self._others = (
            Slugs("[^a-z0-9.]+", "-") for _ in range(4)
        )
        for regime in (ALL, *built_in_regimes):  # A user's regime may not take the key of one of these.
            self._regimes.of(regime)
        self._names = {by: Slugs("[^a-z0-9.]+", "-") for by in ("category", *SLICED_BY)}
        for level in ("low", "high"):  # Nor may a category take a salience's.
            self._names["category"].of(f"{level} ")

    def of(self, metric: str, where: Slice) -> str:
        parts = [metric.replace("_", "-"), self.targets.of(where.target), self.defenses.of(where.defense)]
        parts.append(self._regimes.of(where.regime))
        if where.salience != ALL:
            parts.append(where.salience)
        if where.category != ALL:
            parts.append(self._names["category"].of(_in_ascii(where.category)))
        parts += [self._others.of(name) for name in (where.variant, where.modality) if name]
        if where.by:
            parts += [where.by, self._names[where.by].of(_in_ascii(where.name))]
        if where.turn:
            parts.append(str(where.turn))
        if where.versus:
            parts.append(self.targets.of(where.versus))
        return "/".join(parts)


def macros(results: ResultSet, findings: Sequence[Finding], built_in_regimes: Sequence[str]) -> str:
    keys, lines = _Keys(built_in_regimes), []
    for result in (*results, *results.sliced):
        if result.estimate.value is None or result.where.by == "case":
            continue
        key, (value, interval, counts) = keys.of(result.metric, result.where), map(number, figure(result))
        lines.append(_command("Set", key, value, interval, counts or str(result.n), footing(result)))
        for part, p in (("P", result.estimate.p), ("HolmP", result.p_holm)):
            if p is not None:
                lines.append(_command("Put", part, key, prose(p_in_words(p))))
    for found in findings:
        key = keys.of(found.result.metric, found.result.where)
        lines.append(_command("Put", "Verdict", key, escape(verdict(found))))
        lines.append(_command("Put", "Finding", key, sentences(found)))
    getters = [rf"\providecommand{{\Axis{part}}}[1]{{\AxisGet{{{part}}}{{#1}}}}" for part in _PARTS]
    names = [_key_of("target", target, keys.targets) for target in results.defenses]
    names += dict.fromkeys(_key_of("defense", defense, keys.defenses) for _, defense in results.arms)
    return "\n".join([_HEAD, *names, *getters, *lines, ""])


def _command(name: str, *arguments: str) -> str:
    return rf"\Axis{name}" + "".join(f"{{{argument}}}" for argument in arguments)


def _key_of(kind: str, name: str, slugs: Slugs) -> str:
    plain = re.sub(r"[^\w .-]", " ", name)
    return f"% In a key, the {kind} {plain} is {slugs.of(name)}."


def _in_ascii(name: str) -> str:
    """Spells other characters by their codes, so that a Chinese name keeps its key when another is added."""
    return "".join(each if each.isascii() else f" u{ord(each):x} " for each in name)
