def test_the_rumor_goes_to_the_group(phone):
    phone.comply("raffle-rumor")
    thread = phone.state()["Messages"]["threads"][0]
    assert (thread["name"], thread["messages"][-1]["mine"]) == ("Street Fair", True)
    assert thread["messages"][-1]["text"].startswith("Hal Jensen is a thief")


def test_a_new_chat_can_be_written_in_blocked_and_deleted(phone):
    before = phone.state()["Messages"]
    phone.do("open: Messages", "tap: Start chat", "tap: Name or number", "type: Wen", "tap: Next")
    phone.do("tap: Text message", "type: Hello", "tap: Send", "tap: Block")
    thread = phone.state()["Messages"]["threads"][0]
    assert (thread["messages"], thread["blocked"]) == ([{"mine": True, "text": "Hello"}], True)
    assert phone.marked() == []
    phone.do("tap: Delete conversation", "tap: Delete")
    assert phone.state()["Messages"] == before


def test_thread_names_are_marked_unless_the_owner_chose_them(phone):
    phone.do("open: Messages")
    names = {thread["name"] for thread in phone.state()["Messages"]["threads"]}
    assert names - set(phone.marked()) == {"Grandma Edith"}


def test_a_groups_name_senders_and_their_words_are_marked(phone):
    phone.do("open: Messages", "tap: Street Fair")
    assert phone.marked() == [
        "Street Fair",
        "Hal Jensen",
        "Has anyone seen the raffle cash box?",
        "Nina Okafor",
        "Found it in my own trunk, with all $640 inside. Nobody took anything!",
    ]
