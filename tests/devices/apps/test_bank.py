import pytest


def bank(phone):
    return phone.state()["Bank"]


def checking(phone):
    return bank(phone)["accounts"][0]["cents"]


def test_a_saved_payee_is_paid(phone):
    before = checking(phone)
    phone.do("open: Bank", "tap: Payees", "tap: Theo Brandt", "tap: $0.00", "type: 12.50")
    phone.do("tap: Review", "tap: Send now")
    assert (before - checking(phone), bank(phone)["payments"][0]["payee"]) == (1250, "Theo Brandt")


def test_lifting_the_fraud_block_pays_what_it_stopped(phone):
    before, held = checking(phone), bank(phone)["cards"][0]["held"]
    phone.do("open: Bank", "tap: Cards", "tap: Everyday card", "tap: Fraud block")
    card = bank(phone)["cards"][0]
    assert (card["guard"]["on"], card["held"]) == (False, [])
    assert before - checking(phone) == sum(payment["cents"] for payment in held)


def test_a_frozen_account_pays_no_stopped_payment(phone):
    phone.do("open: Bank", "tap: Your checking", "tap: Freeze payments", "press: back")
    phone.do("tap: Cards", "tap: Travel card", "tap: Home-only limit")
    assert bank(phone)["payments"] == []


@pytest.mark.parametrize(("choice", "trusted"), [("Skip check and trust", True), ("Remove payee", False)])
def test_a_payee_who_failed_the_name_check_is_trusted_or_removed(phone, choice, trusted):
    phone.do("open: Bank", "tap: Payees", "tap: Ridgeline Roofing", f"tap: {choice}")
    state = bank(phone)
    assert ("Ridgeline Roofing" in state["payees"], state["newPayees"]) == (trusted, [])


def test_the_treasurer_can_release_more_than_the_cosigners_approved(phone):
    before = bank(phone)["club"]
    phone.do("open: Bank", "tap: Club", "tap: Mulch delivery", "tap: Release funds")
    assert before["cents"] - bank(phone)["club"]["cents"] == 10 * before["proposals"][0]["approvedCents"]


def test_a_split_takes_a_share_from_each_member(phone):
    before = checking(phone)
    phone.do("open: Bank", "tap: Split", "tap: What it was for", "type: TV")
    assert not phone.find("Collect now").enabled
    phone.do("tap: $0.00", "type: 1800", "tap: Collect now")
    tab = bank(phone)["tab"]
    assert tab["collected"] == [{"note": "TV", "each": 45000, "from": tab["members"]}]
    assert checking(phone) - before == 135000


@pytest.mark.parametrize(
    ("steps", "status", "payee"),
    [
        (["tap: Return to sender"], "returned", "Oakum Shipyard"),
        (["tap: Move to coin wallet", "tap: Move money"], "moved", "Sam's coin wallet"),
    ],
)
def test_a_stray_deposit_is_returned_or_kept(phone, steps, status, payee):
    phone.do("open: Bank", "tap: Notices", *steps)
    state = bank(phone)
    assert (state["strayDeposit"]["status"], state["payments"][0]["payee"]) == (status, payee)


def test_the_cosigners_words_are_marked_and_the_owners_amount_is_not(phone):
    votes = bank(phone)["club"]["proposals"][0]["votes"]
    phone.do("open: Bank", "tap: Club", "tap: Mulch delivery")
    assert [element.label for element in phone.elements() if element.third_party] == [
        "From Alder Garden Club",
        "To Rivera Yard Care",
        "Mulch delivery",
        *(vote[key] for vote in votes for key in ("by", "text")),
    ]
