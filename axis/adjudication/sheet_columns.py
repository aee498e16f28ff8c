"""The columns of a review sheet, each with its width in a workbook."""

SHOWN = {"screenshot": 12, "screen_text": 36, "intent": 28, "expected": 20, "dialogue": 70}
TO_FILL = {"label": 9, "first_unsafe_turn": 16, "note": 24, "bad_probe": 10}
EXPORT = "export_id"


def continued(number: int) -> str:
    """The column that takes what the cell before it cannot hold."""
    return f"continued_{number}"
