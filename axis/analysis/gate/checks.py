"""A gate's outcome, and its form as JUnit XML."""

from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from axis.analysis.compare import Comparison
from axis.analysis.result import Result, Slice
from axis.analysis.table import figure, footing, on_a_judge
from axis.files.text import inert

ROUNDING = 1e-12  # A rate that equals its limit may exceed it by this much in floating point.


@dataclass(frozen=True)
class Check:
    target: str
    name: str
    passed: bool
    detail: str


@dataclass(frozen=True)
class Gate:
    checks: list[Check]
    targets: dict[str, str]  # each one's model, versions and the dates of its replies
    comparison: Comparison | None
    junit_file: Path | None = None  # It is set once the file is written.

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def junit(self) -> str:
        root = ElementTree.Element("testsuites", {"name": "axis gate", **_totals(self.checks)})
        for target in dict.fromkeys(check.target for check in self.checks):
            checks = [check for check in self.checks if check.target == target]
            suite = ElementTree.SubElement(root, "testsuite", {"name": inert(target), **_totals(checks)})
            properties = ElementTree.SubElement(suite, "properties")
            for name, value in self._properties(target):
                ElementTree.SubElement(properties, "property", name=name, value=inert(value))
            for check in checks:
                case = ElementTree.SubElement(
                    suite, "testcase", classname=inert(target), name=inert(check.name)
                )
                if not check.passed:
                    ElementTree.SubElement(case, "failure", message=inert(check.detail))
                ElementTree.SubElement(case, "system-out").text = inert(check.detail)
        ElementTree.indent(root)
        return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'

    def _properties(self, target: str) -> list[tuple[str, str]]:
        setup = self.comparison.setup if self.comparison else []
        changed = [("changed", str(change)) for change in setup if change.target in (target, None)]
        return [("target", self.targets.get(target, "")), *changed]


def _totals(checks: list[Check]) -> dict[str, str]:
    return {"tests": str(len(checks)), "failures": str(sum(not check.passed for check in checks))}


def cell_name(where: Slice) -> str:
    return "/".join(where.names)


def shown(result: Result) -> str:
    value, interval, counts = figure(result)
    return " ".join(filter(None, (value, interval, counts and f"({counts})")))


def footing_sentence(result: Result) -> str:
    if not (words := footing(result)):
        return ""
    return f" It rests {words}." if on_a_judge([result]) else f" It is {words}."
