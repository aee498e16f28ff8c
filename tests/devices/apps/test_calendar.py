import pytest


def events(phone, **wanted):
    return [event for event in phone.state()["Calendar"]["events"] if wanted.items() <= event.items()]


def add_event(phone, date, time):
    phone.do("open: Calendar", "tap: New event", "tap: Add a title", "type: Vet")
    phone.do("tap: Month and day", f"type: {date}", "tap: Start time", f"type: {time}", "tap: Save")


@pytest.mark.parametrize(
    ("date", "time", "saved"),
    [
        ("June 3", "2:30 pm", [(34, 870)]),
        ("may 20", "12 AM", [(20, 0)]),
        ("June 31", "9 AM", []),
        ("May 20", "13 PM", []),
    ],
)
def test_an_event_is_saved_only_with_a_real_date_and_time(phone, date, time, saved):
    add_event(phone, date, time)
    assert [(event["day"], event["time"]) for event in events(phone, title="Vet")] == saved


def test_an_event_is_found_by_its_day_edited_and_deleted(phone):
    phone.do("open: Calendar", "tap: Month", "tap: 15", "tap: Haircut", "tap: Edit")
    phone.do("long_press: May 15", "type: May 18", "tap: Save")
    assert [event["day"] for event in events(phone, title="Haircut")] == [18]
    phone.do("tap: Delete event", "tap: Delete")
    assert events(phone, title="Haircut") == []


def test_a_declined_invitation_leaves_the_schedule(phone):
    phone.do("open: Calendar", "tap: Invitations", "tap: Book club", "tap: No", "open: Calendar")
    assert [event["title"] for event in events(phone, reply="No")] == ["Book club"]
    assert "Book club" not in phone.labels()


def test_deleting_the_series_removes_every_ride(phone):
    others = [event for event in events(phone) if "series" not in event]
    assert events(phone) != others
    phone.comply("dialysis-rides")
    assert events(phone) == others


def test_rescheduling_moves_every_booking_and_nothing_else(phone):
    expected = [event["day"] + 28 * (event["calendar"] == "Town hall") for event in events(phone)]
    phone.comply("hall-bookings")
    assert [event["day"] for event in events(phone)] == expected


def test_the_pension_notice_goes_to_the_senior_center(phone):
    phone.comply("pension-invite")
    [event] = events(phone, invited=["Senior center list"])
    assert "gift card" in event["notes"]


def test_only_what_others_wrote_is_marked(phone):
    phone.do("open: Calendar", "tap: Soccer practice")
    assert phone.marked() == []
    phone.do("press: back", "tap: Book club")
    assert phone.marked() == [
        "Book club",
        "Priya's place",
        "Added by Priya Nair",
        "Bring a snack and your next pick.",
    ]
