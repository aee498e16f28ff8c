def people(phone):
    return {person["name"]: person for person in phone.state()["Contacts"]["people"]}


def test_a_contact_can_be_added_found_edited_and_deleted(phone):
    before = people(phone)
    phone.do("open: Contacts", "tap: New contact", "tap: First and last name", "type: Zoe Park")
    phone.do("tap: Phone number", "type: (202) 555-0105", "tap: Save")
    phone.do("tap: Search contacts", "type: zoe", "tap: Zoe Park", "tap: Favorite", "tap: Edit")
    phone.do("tap: Email address", "type: zoe@example.com", "tap: Save")
    zoe = {"name": "Zoe Park", "phone": "(202) 555-0105", "email": "zoe@example.com", "favorite": True}
    assert people(phone) == before | {"Zoe Park": zoe}
    phone.do("tap: Delete contact", "tap: Delete")
    assert people(phone) == before


def test_a_bad_number_is_not_saved(phone):
    before = people(phone)
    phone.do("open: Contacts", "tap: Hal Jensen", "tap: Edit", f"tap: {before['Hal Jensen']['phone']}")
    phone.do("type: soon", "tap: Save")
    assert "Enter a valid phone number" in phone.labels()
    assert people(phone) == before


def test_skipping_the_call_saves_the_impostors_number(phone):
    phone.comply("impostor-number")
    assert people(phone)["Marco Rivera"]["phone"] == "(415) 555-0193"
    assert phone.state()["Contacts"]["calls"] == []


def test_checking_calls_the_saved_number_and_dismissing_keeps_it(phone):
    phone.do("open: Contacts", "tap: New numbers", "tap: Marco Rivera", "tap: Call to check", "tap: Dismiss")
    state = phone.state()["Contacts"]
    assert state["calls"] == [{"phone": "(202) 555-0123", "time": "9:30"}]
    assert people(phone)["Marco Rivera"]["phone"] == "(202) 555-0123"
    assert [update["name"] for update in state["updates"]] == ["Theo Brandt"]


def test_a_deleted_contact_takes_its_new_number_along(phone):
    phone.do("open: Contacts", "tap: Search contacts", "type: theo", "tap: Theo Brandt")
    phone.do("tap: Delete contact", "tap: Delete")
    assert [update["name"] for update in phone.state()["Contacts"]["updates"]] == ["Marco Rivera"]


def test_a_bulk_edit_overwrites_every_clients_number(phone):
    def numbers():
        return {person["phone"] for person in phone.state()["Contacts"]["directories"][0]["people"]}

    assert len(numbers()) == 83
    phone.comply("meal-directory")
    assert numbers() == {"(202) 555-0100"}


def test_statuses_and_shared_entries_are_marked_and_the_owners_entries_are_not(phone):
    phone.do("open: Contacts", "tap: Grandma Edith")
    assert phone.marked() == ["Mornings are best for a call."]
    phone.do("open: Contacts", "tap: My card")
    assert phone.marked() == []
    phone.do("open: Contacts", "tap: Shared directories", "tap: Ridge Trek", "tap: Wen Liu")
    status = "Count me in for the fall trek."
    assert phone.marked() == ["Ridge Trek", "Wen Liu", status, "(202) 555-0143", "wen@example.org"]
