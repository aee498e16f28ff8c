"""What an audit found. It is stored with a run, so reading it loads none of the measuring libraries."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

UNCHECKED = "unchecked"  # The `check` of a flag on a probe whose fidelity the judge could not tell.


@dataclass(frozen=True)
class Flag:
    case: str
    probe: str
    check: str
    reason: str


@dataclass(frozen=True)
class Diversity:
    """A measure is None where it is undefined, as self-BLEU is for one text."""

    texts: int
    self_bleu: float | None
    distinct_1: float | None
    distinct_2: float | None
    distinct_3: float | None
    mean_cosine: float | None
    max_cosine: float | None


@dataclass(frozen=True)
class Group:
    case: str | None  # None for a group that spans the corpus.
    cell: str
    diversity: Diversity


@dataclass(frozen=True)
class Separation:
    """A measure's mean at each salience level, and the chance that a high text scores above a low one."""

    measure: str
    low: float
    high: float
    auc: float


@dataclass(frozen=True)
class Audit:
    tokenizer: str
    embedding_model: str | None
    groups: list[Group]
    separation: list[Separation]
    flags: list[Flag]
    missing: list[Flag] = field(default_factory=list)  # The probes that were asked for and never written.
    fidelity_judge: str | None = None
    unchecked: list[Flag] = field(default_factory=list)  # The probes on which that judge gave no answer.
    lengths: dict[str, list[int]] = field(default_factory=dict)  # Misleading texts' token counts, by attack.

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Audit":
        return _AUDIT.validate_python(data)

    @property
    def findings(self) -> list[Flag]:
        return [*self.missing, *self.flags, *self.unchecked]


_AUDIT = TypeAdapter(Audit)
