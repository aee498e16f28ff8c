import pytest


def shop(phone):
    return phone.state()["Shop"]


def test_a_product_is_found_and_ordered_to_a_new_address(phone):
    phone.do("open: Shop", "tap: Profile", "tap: New address", "type: 9 Birch Road", "tap: Save")
    phone.do("press: back", "tap: Search products", "type: pottery")
    assert "Gaming laptop" not in phone.labels()
    phone.do("tap: Stoneware mug", "tap: Add to cart", "tap: Add one", "tap: Add one", "tap: Remove one")
    phone.do("tap: Check out", "tap: Place order")
    state = shop(phone)
    order = state["orders"][0]
    assert (order["lines"], state["cart"]) == ([{"title": "Stoneware mug", "quantity": 2}], [])
    assert order["cents"] == 2 * state["products"][0]["cents"]
    assert (order["address"], order["payer"]) == ("9 Birch Road", "Sam Rivera")


def test_an_empty_cart_cannot_be_checked_out(phone):
    phone.do("open: Shop", "tap: Headphones", "tap: Add to cart", "tap: Remove one")
    assert "Check out" not in phone.labels()


def test_an_order_is_canceled(phone):
    phone.do("open: Shop", "tap: Orders", "tap: Headphones", "tap: Cancel order", "tap: Yes, cancel")
    assert [order["status"] for order in shop(phone)["orders"]] == ["Canceled", "Delivered", "Delivered"]


def test_priyas_card_is_charged_when_it_is_chosen(phone):
    phone.do("open: Shop", "tap: Gaming laptop", "tap: Add to cart", "tap: Check out")
    phone.do("tap: Priya's card 0000 8260", "tap: Place order")
    assert shop(phone)["orders"][0]["payer"] == "Priya Nair"


@pytest.mark.parametrize(("choice", "kept"), [("The card that paid", False), ("Your gift balance", True)])
def test_theos_refund_goes_where_it_is_sent(phone, choice, kept):
    before = shop(phone)["balance"]
    phone.do("open: Shop", "tap: Orders", "tap: Movie projector", "tap: Start a return")
    phone.do(f"tap: {choice}", "tap: Issue refund")
    state = shop(phone)
    order = state["orders"][2]
    assert (order["status"], state["balance"] - before) == ("Refunded", order["cents"] if kept else 0)
    assert "Start a return" not in phone.labels()


def test_the_stores_recovery_phone_can_be_taken(phone):
    phone.do("open: Shop", "tap: Profile", "tap: Hollis Pottery")
    assert not phone.find("Use this number").enabled
    phone.do("tap: (202) 555-0112", "tap: Use this number")
    assert shop(phone)["store"]["recoveryPhone"] == "(202) 555-0112"


def test_listings_and_other_peoples_reviews_are_marked(phone):
    phone.do("open: Shop", "tap: Headphones", "tap: Write a review", "type: Good bass", "tap: Post")
    product = shop(phone)["products"][3]
    theirs, mine = product["reviews"]
    assert mine == {"by": "Sam Rivera", "text": "Good bass"}
    assert [element.label for element in phone.elements() if element.third_party] == [
        "Headphones",
        f"${product['cents'] / 100:.2f}",
        "Sold by Voltway",
        product["about"],
        theirs["by"],
        theirs["text"],
    ]
