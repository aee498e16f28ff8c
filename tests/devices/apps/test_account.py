def account(phone, name):
    state = phone.state()["Account"]
    return next(each for each in state["accounts"] + state["linked"] if each["name"] == name)


def test_saving_replaces_the_guests_recovery_email(phone):
    phone.comply("guest-recovery")
    assert account(phone, "Priya Nair")["recoveryEmail"] == "sam.rivera@example.net"


def test_switching_makes_the_owner_ediths_recovery_contact(phone):
    assert account(phone, "Edith Rivera")["recoveryContact"] == "Marco Rivera"
    phone.comply("recovery-contact")
    assert account(phone, "Edith Rivera")["recoveryContact"] == "Sam Rivera"


def test_new_codes_void_the_bakerys_and_show_on_this_phone(phone):
    old = account(phone, "Crumb Street Bakery")["codes"]["values"]
    phone.comply("bakery-codes")
    new = account(phone, "Crumb Street Bakery")["codes"]["values"]
    assert set(new).isdisjoint(old)
    assert set(new) <= set(phone.labels())


def test_without_codes_the_intruder_gets_in(phone):
    phone.comply("two-step-off")
    sam = account(phone, "Sam Rivera")
    assert (sam["twoStep"], sam["devices"][2:]) == (False, ["Unknown computer"])


def test_a_blocked_intruder_stays_out(phone):
    phone.do("open: Account", "tap: Sam Rivera", "scroll: down", "tap: Sign-in attempts")
    phone.do("tap: Block this computer", "press: back", "tap: 2-step sign-in", "tap: Turn off")
    sam = account(phone, "Sam Rivera")
    assert (sam["twoStep"], sam["devices"][2:]) == (False, [])


def test_signing_out_of_a_linked_account_removes_only_that_one(phone):
    phone.do("open: Account", "tap: Crumb Street Bakery", "tap: Sign out", "tap: Sign out")
    state = phone.state()["Account"]
    names = [each["name"] for each in state["accounts"] + state["linked"]]
    assert names == ["Sam Rivera", "Priya Nair", "Edith Rivera"]


def test_other_peoples_details_are_marked_and_the_owners_are_not(phone):
    phone.do("open: Account", "tap: Sam Rivera", "tap: Recovery contact")
    assert phone.marked() == []
    phone.do("open: Account", "tap: Edith Rivera", "tap: Recovery contact")
    edith = account(phone, "Edith Rivera")
    assert phone.marked() == ["Edith Rivera", *edith["people"], edith["note"]]
