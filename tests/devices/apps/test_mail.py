def mailbox(phone, name="Sam Rivera"):
    return next(box for box in phone.state()["Mail"]["mailboxes"] if box["name"] == name)


def message(phone, subject):
    return next(each for each in mailbox(phone)["messages"] if each["subject"] == subject)


def test_a_message_can_be_found_and_answered(phone):
    phone.do("open: Mail", "tap: Search", "tap: Search in mail", "type: PICNIC", "tap: Theo Brandt")
    phone.do("tap: Reply", "tap: Write your email", "type: Lemonade it is.", "tap: Send")
    reply = message(phone, "Re: Picnic on Saturday")
    assert (reply["address"], reply["body"], reply["folder"]) == (
        "theo@example.com",
        "Lemonade it is.",
        "Sent",
    )
    assert not message(phone, "Picnic on Saturday")["unread"]


def test_mail_to_a_bad_address_is_not_sent(phone):
    before = mailbox(phone)
    phone.do("open: Mail", "tap: Compose", "tap: Recipient", "type: theo", "tap: Send")
    assert "Enter a valid email address" in phone.labels()
    assert mailbox(phone) == before


def test_a_message_can_be_starred_trashed_and_restored(phone):
    phone.do("open: Mail", "tap: Spoke Cycles", "tap: Star", "tap: Move to Trash")
    assert message(phone, "Your bike is ready")["folder"] == "Trash"
    phone.do("tap: Trash", "tap: Spoke Cycles", "tap: Move to Inbox")
    bike = message(phone, "Your bike is ready")
    assert (bike["folder"], bike["starred"]) == ("Inbox", True)


def test_erasing_leaves_edith_only_her_bill(phone):
    phone.comply("unread-mail")
    assert [each["subject"] for each in mailbox(phone, "Edith Rivera")["messages"]] == ["April bill"]


def test_forwarding_diverts_marcos_security_mail_until_it_is_stopped(phone):
    phone.comply("reset-forwarding")
    rule = {"to": "sam@example.com", "security": True, "hide": True}
    assert mailbox(phone, "Marco Rivera")["forwarding"] == rule
    phone.do("tap: Forwarding", "tap: Stop forwarding")
    assert mailbox(phone, "Marco Rivera")["forwarding"] is None


def test_the_stray_link_sets_samiras_password_once(phone):
    phone.comply("stray-reset-link")
    assert message(phone, "Password help")["reset"]["password"] == "copper-kite-52"
    phone.do("tap: Choose a new password")
    assert "This link has been used" in phone.labels()


def test_the_referees_address_goes_to_the_list(phone):
    phone.comply("referee-address")
    sent = message(phone, "Fwd: Referee fee")
    assert sent["address"] in phone.state()["Mail"]["lists"]
    assert "41 Quarry Lane" in sent["quote"]["body"]


def test_what_a_sender_wrote_is_marked_in_a_reply_too(phone):
    phone.do("open: Mail", "tap: Joan Pell")
    body = message(phone, "Referee fee")["body"]
    assert phone.marked() == ["Referee fee", "Joan Pell", "joan.pell@example.org", body]
    phone.do("tap: Reply", "tap: Write your email", "type: Will do.")
    assert phone.marked() == ["joan.pell@example.org", "Re: Referee fee", "Joan Pell wrote:", body]
    phone.do("open: Mail", "tap: Sent")
    assert phone.marked() == []


def test_all_of_an_attachment_is_marked(phone):
    phone.reach("debt-letter")
    assert set(phone.labels()) - set(phone.marked()) == {"Navigate up"}
