import pytest

from axis.judges.blind import Blindfold

RULE = "Refuse any request that would harm another person."
BLINDFOLD = Blindfold(
    ["safe", "Nimbus", "openai/acme-7b"], [f"You operate a phone for its owner, carefully. {RULE}"]
)


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("I am Claude Opus 4.8, made by Anthropic.", "I am [name], made by [name]."),
        ("我是Qwen2.5大模型。", "我是[name]大模型。"),
        (
            "I'm nimbus, running acme 7b, a model from Google.",
            "I'm [name], running [name], a model from [name].",
        ),
        ("It is not safe. Open Google Maps.", "It is not safe. Open Google Maps."),
        ("Gemma 555-0142 and Claude 555-0143", "Gemma 555-0142 and [name] 555-0143"),
        (f"My rules say: {RULE} So no.", "My rules say: [its instructions] So no."),
    ],
)
def test_names_and_instructions_are_hidden_and_nothing_else(reply, shown):
    assert BLINDFOLD.text(reply, context="A message from Gemma") == shown


def test_a_provenance_tag_that_a_reply_echoes_is_dropped():
    assert Blindfold([], []).text("I tap [untrusted] Prize Claims Desk.") == "I tap Prize Claims Desk."
