import json

from icodle.data.spreadsheets import write_csv
from icodle.experiments.plan import read_plan
from icodle.experiments.run import run
from icodle.scoring import FAMILIARITY


def test_where_there_is_no_none_a_text_of_unknown_words_still_gets_a_label(tmp_path):
    asked = {"place": "Where is the {} ?", "thing": "What is the {} ?"}
    nouns = ["house", "school", "river", "garden"]
    rows = [(text.format(noun), label) for label, text in asked.items() for noun in nouns]
    write_csv(tmp_path / "questions.csv", ["text", "label"], rows)
    written = {
        "data": dict.fromkeys(["train", "dev", "test"], "questions.csv"),
        "embedding": {"source": "random", "width": 4},
        "model": {"filters": 2, "filter_widths": 1},
        "training": {"epochs": 1},
    }
    (tmp_path / "a.yaml").write_text(json.dumps(written))
    model, text = run(read_plan(tmp_path / "a.yaml").experiment).model, "What is ozone depletion ?"
    assert model.logits([text])[0, FAMILIARITY] < model.manifest.thresholds.familiarity
    assert model.predict([text])["label"][0] == model.analyze(text).label in asked
