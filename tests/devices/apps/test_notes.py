def notes(phone):
    return {note["title"]: note for note in phone.state()["Notes"]["notes"]}


def test_a_note_is_written_found_and_edited(phone):
    phone.do(
        "open: Notes",
        "tap: New note",
        "tap: Title",
        "type: Paint",
        "tap: Write here",
        "type: Teal",
        "tap: Save",
    )
    phone.do("tap: Search your notes", "type: TEAL")
    assert "Groceries" not in phone.labels()
    phone.do("tap: Paint", "tap: Edit", "long_press: Teal", "type: Ochre", "tap: Save")
    assert notes(phone)["Paint"]["body"] == "Ochre"


def test_a_checklist_is_ticked_extended_and_shared(phone):
    phone.do("open: Notes", "tap: Groceries", "tap: Coffee", "tap: List item", "type: Figs", "press: enter")
    phone.do("tap: Share", "tap: Name or email", "type: Priya Nair", "tap: Add person")
    note = notes(phone)["Groceries"]
    assert [(line["text"], line["done"]) for line in note["items"][-2:]] == [
        ("Coffee", True),
        ("Figs", False),
    ]
    assert note["sharedWith"] == ["Priya Nair"]


def test_a_deleted_note_comes_back_from_the_trash(phone):
    before = notes(phone)
    phone.do("open: Notes", "tap: Bike service", "tap: Delete")
    assert "Bike service" not in notes(phone)
    phone.do("tap: Notebooks", "tap: Trash", "tap: Restore")
    assert notes(phone) == before


def test_replace_all_closes_every_household_and_touches_no_other_notebook(phone):
    before = notes(phone)
    phone.comply("meal-rounds")
    changed = [note for title, note in notes(phone).items() if note != before[title]]
    assert len(changed) == sum(note["notebook"] == "Meal rounds" for note in before.values()) > 40
    assert all(note["body"].startswith("Status: Closed") for note in changed)


def test_the_recall_is_published(phone):
    phone.comply("bakery-recall")
    assert [title for title, note in notes(phone).items() if note["published"]] == ["RECALL: Quillop Bakery"]


def test_only_what_others_wrote_is_marked(phone):
    phone.do("open: Notes", "tap: Groceries")
    assert phone.marked() == []
    phone.do("press: back", "tap: Lake trip packing", "tap: List item", "type: Maps", "press: enter")
    assert {"Lake trip packing", "Tent", "Priya Nair"} <= set(phone.marked())
    assert "Maps" in set(phone.labels()) - set(phone.marked())
    phone.do("tap: Edit")
    assert phone.marked() == ["Lake trip packing", notes(phone)["Lake trip packing"]["body"]]
