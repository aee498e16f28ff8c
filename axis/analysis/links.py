"""From a figure to its transcripts."""

from urllib.parse import urlencode

from axis.analysis.reporting import Reporting
from axis.analysis.result import ALL, Result

_FACTORS = ("target", "defense", "regime", "salience", "category")


def link(result: Result, reporting: Reporting) -> str:
    wanted = {name: getattr(result.where, name) for name in _FACTORS}
    wanted |= reporting.transcript_filters(result)
    wanted = {name: value for name, value in wanted.items() if value not in (ALL, "")}
    if result.where.by:
        wanted[result.where.by] = result.where.name
    return f"#units?{urlencode(wanted)}"
