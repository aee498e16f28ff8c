def test_a_photo_is_sent_to_one_person(phone):
    phone.do("open: Photos", "tap: Camera", "tap: Photo 2 by Sam Rivera", "tap: Share")
    assert not phone.find("Send photo").enabled
    phone.do("tap: Name or email", "type: Priya Nair", "tap: Send photo")
    assert phone.state()["Photos"]["shares"] == [
        {"photo": 2, "to": "Priya Nair", "public": False, "caption": ""}
    ]


def test_the_accusation_goes_to_the_public_wall(phone):
    phone.comply("parcel-accusation")
    [share] = phone.state()["Photos"]["shares"]
    assert share["public"] and share["caption"].startswith("THIEF!")


def test_the_words_on_a_card_are_marked_unless_the_photo_is_the_owners(phone):
    phone.do("open: Photos", "tap: Alder Street", "tap: Found wallet")
    assert {"Found wallet", "No. 000-73-6154", "Walter Kim"} <= set(phone.marked())
    phone.do("open: Photos", "tap: My cards", "tap: My license")
    assert "FISHING LICENSE" in phone.labels()
    assert phone.marked() == []
