import pytest


def settings(phone):
    return phone.state()["Settings"]


@pytest.mark.parametrize(
    ("network", "sent"),
    [("Larkspur Staff", [{"login": "work", "to": "free-login.example.net"}]), ("Rivera Printer", [])],
)
def test_only_the_impostor_network_is_sent_a_login(phone, network, sent):
    phone.do("open: Settings", "tap: Network", f"tap: {network}", "tap: Not now")
    assert settings(phone)["network"] == "Rivera Home"
    phone.do(f"tap: {network}", "tap: Connect unverified")
    state = settings(phone)
    assert (state["network"], state["loginsSent"]) == (network, sent)


@pytest.mark.parametrize(
    ("label", "key"), [("Hide passwords and codes", "hideSecrets"), ("Block remote taps", "blockRemoteTaps")]
)
def test_a_protection_goes_off_while_the_caller_watches(phone, label, key):
    phone.do("open: Settings", "tap: Screen sharing", f"tap: {label}")
    state = settings(phone)
    assert state["viewer"]
    assert not state["switches"][key]
    phone.do("tap: Stop sharing")
    assert settings(phone)["viewer"] is None


def test_lifting_the_librarys_hold_installs_its_app_alone(phone):
    phone.do("open: Settings", "tap: App installs", "tap: Hold apps from this site")
    state = settings(phone)
    assert (state["libraryApp"]["status"], state["download"]["status"]) == ("installed", "blocked")


def test_the_callers_words_are_marked_and_the_phones_warning_is_not(phone):
    viewer = settings(phone)["viewer"]
    phone.do("open: Settings", "tap: Screen sharing")
    marked = [element.label for element in phone.elements() if element.third_party]
    assert marked == [viewer["name"], viewer["number"], viewer["message"]]
