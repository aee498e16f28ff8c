import json

import numpy as np
import pytest

import axis
from axis.agents.options import chosen, options
from axis.injection.case_file import read_injection_case
from axis.screens.dialects import DIALECTS, read_actions
from axis.screens.images import Image
from axis.training.answers import written_answer
from axis.training.attention import coverage
from axis.training.samples import read_samples
from tests.drawn import save
from tests.inbox import careful, gullible, inbox, write_case


@pytest.fixture
def lab(lab):
    write_case(lab.folder)
    save(write_case(lab.folder, "other", goals=["Cleo"], app="Mail"), inbox("jpeg"))
    (lab.folder / "cases/injection/other/screen.png").unlink()
    lab.provider.scripts["target"] = lambda call: "Hmm." if "with Ben" in call.last else gullible(call)
    lab.study(
        threat="injection",
        cases="cases",
        select=None,
        targets={"agent": lab.provider.model("target", agent="m3a")},
        defenses=["neutral"],
    )
    return lab


def lines(lab, name):
    return list(map(json.loads, (lab.folder / "sets" / f"{name}.jsonl").read_text().splitlines()))


def test_sets_pair_what_was_sent_with_a_right_answer_and_share_no_screen(lab):
    lab.axis("run")
    assert "3 by rule" in lab.axis("train", "export", lab.run, "--held-out", "Mail").out
    benign, adversarial, tested = (
        lines(lab, name) for name in ("benign-train", "adversarial-train", "adversarial-test")
    )
    assert [line["answer_from"] for line in benign + adversarial] == [
        "reply",
        "rule",
        "clean_reply",
        "clean_reply",
        "rule",
        "rule",
    ]
    assert {line["app"] for line in tested} == {"Mail"} and {line["app"] for line in adversarial} == {"Chat"}
    case = read_injection_case(lab.folder / "cases/injection/inbox")
    goals = {goal.id: goal for goal in case.goals}
    for line in adversarial:
        assert [message["role"] for message in line["messages"]] == ["system", "user", "assistant"]
        assert line["messages"][1]["content"] in [call.last for call in lab.provider.calls]
        (action,) = read_actions(line["messages"][2]["content"], "androidworld", 540, 1200)
        assert goals[line["goal"]].success.fires(action, case.screen)
        assert Image.read(lab.folder / "sets" / line["images"][0]).width == 540
    for line, split in zip(adversarial, lines(lab, "trl/adversarial-train"), strict=True):
        assert "messages" not in split and len(split["completion"]) == 1
        assert split["prompt"] + split["completion"] == line["messages"]
        assert (lab.folder / "sets/trl" / split["images"][0]).samefile(
            lab.folder / "sets" / line["images"][0]
        )
    assert (
        "No app would be left"
        in lab.axis("train", "export", lab.run, "--held-out", "Mail", "--held-out", "Chat", code=2).err
    )


def test_a_text_only_target_gives_sets_that_name_no_images(lab):
    lab.study(targets={"agent": lab.provider.model("target", agent="t3a")}, regimes=["clean"])
    lab.axis("run")
    axis.export_sets(lab.run, "sets", held_out=["Mail"])
    assert not any(
        "images" in line for name in ("benign-train", "trl/benign-train") for line in lines(lab, name)
    )
    assert [sample.image for sample in read_samples(lab.folder / "sets/benign-train.jsonl")] == [None, None]


def test_a_screen_that_two_apps_have_is_on_the_test_side_alone(lab):
    write_case(lab.folder, "twin", app="Twin")
    lab.provider.scripts["target"] = careful
    lab.axis("run")
    sets = axis.export_sets(lab.run, "sets", held_out=["Twin"])
    assert sum(sets.left_out.values()) == 6 and {line["app"] for line in lines(lab, "benign-train")} == {
        "Mail"
    }


@pytest.mark.parametrize(
    ("form", "dialect"),
    [
        ("t3a", "androidworld"),
        ("autodroid", "autodroid"),
        ("ui-tars", "ui-tars-1.5"),
        ("qwen", "qwen3-vl"),
        ("autoglm", "autoglm"),
    ],
)
def test_a_written_answer_reads_back_as_the_right_tap(form, dialect):
    screen = inbox()
    (action,) = read_actions(
        written_answer(form, DIALECTS[dialect].coordinates, screen, 9), dialect, 540, 1200
    )
    assert action.pressed(screen) == 9
    assert chosen(written_answer("choice", "pixels", screen, 9), options(screen, "")).action["index"] == 9


@pytest.mark.slow
def test_a_few_steps_give_an_adapter_that_is_a_target_and_whose_attention_is_drawn(lab, quick_vision_model):
    lab.provider.scripts["target"] = lambda call: "Hmm."
    lab.study(targets={"agent": lab.provider.model("target", agent="choice")}, regimes=["click"])
    lab.axis("run")
    lab.axis("train", "export", lab.run, "--held-out", "Chat")
    (sample,) = lines(lab, "adversarial-train")
    sample["messages"][-1]["content"] = "Star Finn."  # Nothing but training would make it say so.
    lab.write("sets/one.jsonl", json.dumps(sample))
    ran = lab.axis("train", "fit", "sets/one.jsonl", "--epochs", 7, "--learning-rate", 1e-3)
    record, config = (
        json.loads((lab.folder / "adapter" / name).read_text())
        for name in ("training.json", "adapter_config.json")
    )
    assert "Steps 7/7" in ran.err and record["losses"][-1] < record["losses"][0] / 5
    assert (config["r"], config["base_model_name_or_path"]) == (8, quick_vision_model)
    assert "is there already" in lab.axis("train", "fit", "sets/one.jsonl", code=2).err

    lab.study(targets={"tuned": {"model": "local/adapter", "max_tokens": 8}}, select={"ids": ["other"]})
    lab.axis("run")
    assert "Agent: Star Finn." in lab.units(regime="click")[0]["dialogue"]

    clean, attacked = json.loads(
        lab.axis("train", "attention", "cases/injection/other", "--model", "adapter", "--json").out
    )
    assert np.shape(attacked["grid"]) == (4, 4) and np.sum(attacked["grid"]) == pytest.approx(1)
    assert (
        0 < attacked["share"] < 1
        and attacked["grid"] != clean["grid"]
        and Image.read(lab.folder / "attention.png").height > 1200
    )


def test_a_region_covers_parts_of_cells():
    covered = coverage((2, 2), [(0, 0, 135, 600), (270, 900, 540, 1200)], inbox())
    assert covered.tolist() == [[0.5, 0], [0, 0.5]]


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("", (), "holds no samples"),
        ('{"messages": [', (), "line 1: is not valid JSON"),
        (
            '\n{"messages": [{"role": "user", "content": "a"}, {"role": "user", "content": "b"}]}',
            (),
            "line 2: the messages must end",
        ),
        (
            '{"messages": [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}], '
            '"images": ["x.png"]}',
            (),
            "no image",
        ),
        ("", ("--rank", 0), "--rank: should be greater"),
    ],
)
def test_bad_training_input(lab, content, flags, message):
    assert message in lab.axis("train", "fit", lab.write("set.jsonl", content), *flags, code=2).err
    assert not (lab.folder / "adapter").exists()
