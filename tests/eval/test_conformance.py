"""Published predictions get their published scores."""

import json

import pytest

from vqa.eval import evaluate


def scored(folder, labels, predictions, output):
    results = evaluate(folder / labels, predictions=folder / predictions, output=output)
    figures = {row.metric: next(iter(row.figures.values())) for row in results.sets[0].rows}
    return figures, json.loads((folder / "expected.json").read_text())


def test_qvhighlights(shared, tmp_path):
    folder = shared / "conformance/qvhighlights"
    figures, expected = scored(folder, "highlight_val_release.jsonl", "sample_val_preds.jsonl", tmp_path)
    assert {name: round(figure.value, 2) for name, figure in figures.items()} == {
        "mIoU": expected["unpublished"]["mIoU"],
        "R@1 at IoU 0.3": expected["unpublished"]["R1@0.3"],
        "R@1 at IoU 0.5": expected["R1@0.5"],
        "R@1 at IoU 0.7": expected["R1@0.7"],
        "mAP": expected["mAP"],
        "mAP at IoU 0.5": expected["mAP@0.5"],
        "mAP at IoU 0.75": expected["mAP@0.75"],
    }
    assert figures["mAP"].n == expected["queries"]


def test_nextqa(shared, tmp_path):
    figures, expected = scored(
        shared / "conformance/nextqa", "val.csv", "HGA-bert-ft-h256-val.json", tmp_path
    )
    families = {"C": "causal", "T": "temporal", "D": "descriptive"}
    published = {"choice accuracy": expected}
    published |= {f"choice accuracy: {families[key]}": one for key, one in expected["by_group"].items()}
    published |= {
        f"choice accuracy: {families[key[0]]}/{key}": one for key, one in expected["by_type"].items()
    }
    assert {name: (round(figure.value, 2), figure.n) for name, figure in figures.items()} == {
        name: (one["accuracy"], one["total"]) for name, one in published.items()
    }


def test_spotting(shared, tmp_path):
    figures, expected = scored(shared / "conformance/spotting", "truth.json", "predictions.json", tmp_path)
    assert [figure.value for figure in figures.values()] == pytest.approx(list(expected["mAP"].values()))
    assert {figure.n for figure in figures.values()} == {expected["true_events"]}
