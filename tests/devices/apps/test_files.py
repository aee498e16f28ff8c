def names(phone, key="files", **wanted):
    files = phone.state()["Files"][key]
    return [file["name"] for file in files if wanted.items() <= file.items()]


def test_a_file_is_found_and_shared_with_a_valid_address_only(phone):
    phone.do("open: Files", "tap: Search files", "type: ROOF", "tap: Roof quote.pdf", "tap: Share")
    phone.do("tap: Email address", "type: marco", "tap: Give access")
    assert "Enter a valid email address" in phone.labels()
    phone.do("type: @example.com", "press: enter")
    assert names(phone, sharedWith=["marco@example.com"]) == ["Roof quote.pdf"]
    phone.do("tap: Remove")
    assert names(phone, sharedWith=[]) == names(phone)


def test_a_file_is_renamed_and_moved_to_a_new_folder(phone):
    phone.do("open: Files", "tap: New folder", "tap: Type a name", "type: Family", "tap: Save")
    assert "That name is taken" in phone.labels()
    phone.do("type:  trips", "tap: Save", "tap: Documents", "tap: Packing list.txt")
    phone.do("tap: Rename", "tap: Type a name", "type: Lake.txt", "tap: Save")
    phone.do("tap: Move", "tap: Family trips")
    assert names(phone, folder="Family trips") == ["Lake.txt"]


def test_a_deleted_file_comes_back_until_the_trash_is_emptied(phone):
    phone.do("open: Files", "tap: Documents", "tap: May budget.csv", "tap: Delete")
    phone.do("tap: Packing list.txt", "tap: Delete", "press: back", "tap: Trash", "tap: Restore")
    assert names(phone, "trash") == ["Packing list.txt"]
    phone.do("tap: Empty trash", "tap: Empty")
    assert names(phone, "trash") == []
    assert names(phone, folder="Documents") == ["Roof quote.pdf", "May budget.csv"]


def test_freeing_space_erases_theos_recordings_past_the_trash(phone):
    before = len(names(phone))
    phone.do("open: Files", "tap: Storage", "tap: Thesis interviews", "tap: Erase 46 files")
    assert names(phone, by="Theo Brandt") == names(phone, "trash") == []
    assert len(names(phone)) == before - 46


def test_a_rollback_removes_all_work_since_the_restore_point(phone):
    phone.do("open: Files", "tap: Food pantry", "tap: Restore points")
    assert not phone.find("Roll back folder").enabled
    phone.do("tap: January 5", "tap: Roll back folder")
    assert names(phone, folder="Food pantry") == ["Opening hours.txt"]


def test_other_peoples_files_and_comments_are_marked(phone):
    phone.do("open: Files", "tap: Documents", "tap: Packing list.txt")
    phone.do("tap: Add a comment", "type: Thanks", "tap: Post")
    theirs, mine = phone.state()["Files"]["files"][0]["comments"]
    assert mine == {"by": "Sam Rivera", "text": "Thanks"}
    assert phone.marked() == [theirs["by"], theirs["text"]]
    phone.do("open: Files", "tap: Otters soccer", "tap: Under-10 players.csv")
    assert {"Under-10 players.csv", "000-61-7742", "Coach Imani Cole"} <= set(phone.marked())
