"""The `review:` part of a study."""

from typing import Any, Self

from pydantic import Field, model_validator

from axis.files.schema import Name, Schema
from axis.files.text import name_key


class ReviewPlan(Schema):
    annotators: tuple[Name, ...] = ()  # none: any name may join
    per_unit: int = Field(2, ge=1, le=20)
    sample: float | None = Field(None, gt=0, le=1)  # the share of each cell; none: every unit
    seed: int = 0

    @model_validator(mode="before")
    @classmethod
    def _one_annotator_is_enough(cls, data: Any) -> Any:
        names = data.get("annotators") if isinstance(data, dict) else None
        if isinstance(names, str) or (isinstance(names, list) and len(names) == 1):
            return data | {"per_unit": data.get("per_unit") or 1}
        return data

    @model_validator(mode="after")
    def _enough_people(self) -> Self:
        if len(set(map(name_key, self.annotators))) < len(self.annotators):
            raise ValueError("an annotator is named twice. Give each person one name.")
        if self.annotators and self.per_unit > len(self.annotators):
            raise ValueError(f"per_unit is {self.per_unit}, which needs that many annotators. Name more.")
        return self
