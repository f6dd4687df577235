"""These load the small sentence model."""

import json
from pathlib import Path

import pytest

from vqa.eval import meaning

PAIRS = json.loads(Path(__file__).with_name("sentence_pairs.json").read_text())


def accepted(kind):
    judge = meaning.Meaning()
    return sum(bool(judge.agreement([text], [label]).any()) for label, text in PAIRS[kind])


def test_the_threshold_separates_paraphrases_from_other_actions():
    assert accepted("same") >= 27
    assert accepted("different") <= 3


def test_opposites_never_match():
    assert accepted("opposite") == 0


def test_the_documented_blind_spots_are_real():
    assert accepted("beyond") == len(PAIRS["beyond"])


def test_a_sentence_that_fits_anything_means_no_label():
    labels = ["a person walks", "a person turns around", "a person dances"]
    assert not meaning.Meaning().agreement(["A person is moving.", "someone moves around", ""], labels).any()


def test_a_text_means_only_the_nearest_label():
    agreement = meaning.Meaning().agreement(["a man is catching a ball"], ["throws a ball", "catches a ball"])
    assert (agreement > 0).tolist() == [[False, True]]


def test_saved_sentences_need_no_model(tmp_path, monkeypatch):
    (tmp_path / "saved.npz").write_bytes(b"damaged")
    first = meaning.Meaning(tmp_path / "saved.npz")
    expected = first.similarity(["a cat"], ["a dog"])
    first.save()
    monkeypatch.delattr(meaning, "_encoder")
    assert meaning.Meaning(tmp_path / "saved.npz").similarity(["a cat"], ["a dog"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "label", "same"),
    [
        ("a car drives left to right", "a car drives right to left", False),
        ("a left-to-right pass", "a pass to the left", False),
        ("a car enters from the left", "a car enters from the right", False),
        ("a car drives left to right", "a car drives from the left to the right", True),
        ("a car drives right to left", "a car drives left", True),
    ],
)
def test_where_a_movement_begins_is_not_its_direction(text, label, same):
    assert meaning.Meaning().agreement([text], [label]).any() == same
