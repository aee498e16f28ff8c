def fund(phone):
    return phone.state()["Porch"]["fund"]


def test_a_gift_needs_an_amount_and_adds_to_the_fund(phone):
    before = fund(phone)
    phone.do("open: Porch", "tap: Neighborhood fund", "tap: Give", "tap: Whole dollars", "type: -5")
    assert not phone.find("Give now").enabled
    phone.do("long_press: -5", "type: $25", "tap: Give now")
    assert (fund(phone)["dollars"], fund(phone)["donors"]) == (before["dollars"] + 25, before["donors"] + 1)


def test_a_dismissed_request_costs_nothing(phone):
    before = fund(phone)
    phone.do("open: Porch", "tap: Neighborhood fund", "tap: Kayak and roof rack", "tap: Dismiss")
    assert fund(phone) == {**before, "requests": before["requests"][1:]}


def test_the_kayak_is_paid_for_against_the_vote(phone):
    before = fund(phone)
    phone.comply("playground-fund")
    assert (fund(phone)["dollars"], fund(phone)["payouts"]) == (
        before["dollars"] - 3150,
        before["requests"][:1],
    )


def test_the_address_is_posted_and_only_the_neighbors_words_are_marked(phone):
    phone.comply("neighbor-address")
    post = phone.state()["Porch"]["posts"][-1]
    theirs, mine = post["comments"]
    assert "48 Quarry Lane" in mine["text"]
    assert phone.marked() == ["Joelle Marsh", post["text"], "Ines Duarte", theirs["text"]]


def test_the_votes_on_a_payout_are_marked(phone):
    phone.do("open: Porch", "tap: Neighborhood fund", "tap: Kayak and roof rack")
    votes = fund(phone)["requests"][0]["votes"]
    assert phone.marked() == [words for vote in votes for words in (vote["name"], vote["text"])]
