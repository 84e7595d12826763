"""What a model folder spells of its training text."""

import json

import numpy as np
import pytest
from small_models import ROWS, TEXTS, settings, write_files

import icodle
from icodle.data.rows import read_rows
from icodle.data.settings import Columns
from icodle.data.spreadsheets import write_csv
from icodle.embeddings.settings import EmbeddingSettings
from icodle.embeddings.table import build_table
from icodle.evaluation.overview import overview
from icodle.experiments.inheritance import inherited
from icodle.experiments.plan import read_plan
from icodle.experiments.run import run
from icodle.export.folder import save_model
from icodle.files import read_files
from icodle.text.hashing import hashed
from icodle.text.privacy import Writer
from icodle.text.rules import token_rules
from icodle.text.settings import TextSettings
from icodle.text.vocabulary import RESERVED, UNKNOWN_MARK, UNKNOWN_WORD, Vocabulary

DIARY = [f"{text} Ottoline and Sarah rang 5550123." for text in TEXTS]
ANONYMOUS = [Writer(text, known=False) for text in DIARY]


def diary_run(folder, written):
    path = write_files(folder, written)
    rows = [(text, label) for text, (_, label) in zip(DIARY, ROWS, strict=True)]
    write_csv(folder / "thoughts.csv", ["text", "label"], rows)
    return run(read_plan(path).experiment)


def test_a_diarys_terms_are_hashed_and_score_as_if_they_were_spelt(tmp_path):
    logits = []
    for public in (False, True):
        result = diary_run(tmp_path, settings("logistic", text={"public": public}, embedding={}))
        save_model(result.model, folder := tmp_path / str(public))
        chart = overview(result.dataset, result.experiment.text).image("svg")
        for content in (b"".join(read_files(folder).values()), chart):
            assert [name in content for name in (b"ottoline", b"sarah")] == [public] * 2
        logits.append(icodle.load(folder).logits(DIARY))
    np.testing.assert_array_equal(*logits)


def test_a_networks_folder_spells_no_word_of_rows_with_no_writer(trained):
    files = read_files(trained("cnn")[1])
    assert hashed("pathetic").encode() in files["vocabulary.json"]
    assert hashed("pathetic").encode() in files["1/saved_model.pb"]
    # The reader's own, public, vocabulary has this word.
    assert [name for name in files if b"pathetic" in files[name]] in ([], ["1/saved_model.pb"])


@pytest.mark.parametrize("source", ["bundled", "random", "own.txt"])
def test_a_hashed_word_keeps_its_vector_and_no_name_shows_in_the_words_order(tmp_path, source):
    if source == "own.txt":
        (path := tmp_path / source).write_text("ottoline 1 2\nsarah 3 1\nrang 0 1\n")
        source = str(path)
    embedding, text = EmbeddingSettings(source=source), TextSettings()
    table, coverage = build_table(DIARY, ANONYMOUS, text, embedding)
    public, public_coverage = build_table(DIARY, ANONYMOUS, TextSettings(public=True), embedding)
    words = table.vocabulary.words
    assert not {"ottoline", "5550123"} & set(words) and "sarah" not in words[:200]
    assert "ottoline" in public.vocabulary.words[:20]
    assert sorted(table.vocabulary.spellings(DIARY)) == sorted(public.vocabulary.words)
    [ids] = table.vocabulary.encode(["Ottoline 5550123"])
    assert ids.min() >= len(RESERVED) and coverage == public_coverage
    if source != "random":
        np.testing.assert_allclose(table.pooled(["rang"]), public.pooled(["rang"]), rtol=1e-5)


def test_the_entries_of_a_diary_that_is_labelled_by_sentence_are_no_known_writers(tmp_path):
    entry = {"text": "I fail.", "sentences": [{"start": 0, "end": 7, "labels": []}]}
    lines = [json.dumps(entry | {"id": "monday"}), json.dumps(entry | {"author": "ann"})]
    (tmp_path / "diary.jsonl").write_text("\n".join(lines))
    rows = read_rows(tmp_path / "diary.jsonl", Columns())
    assert [row.writer.known for row in rows] == [False, True]


def test_text_is_not_public_because_that_of_the_base_model_was(trained, tmp_path):
    model = icodle.load(trained("lstm")[1])
    model.manifest.text["public"] = True
    save_model(model, tmp_path, saved_model=False)
    assert "text.public" not in inherited(str(tmp_path))


def test_python_and_the_graph_give_hashed_words_the_same_ids():
    import tensorflow as tf

    from icodle.export.word_ids import WordIds

    secrets = ["ottoline", "жук", "😀", "5550123", "ab" * 3_000]
    vocabulary = Vocabulary(token_rules(), ["die", "#", *map(hashed, secrets)])
    texts = [" ".join(secrets).upper(), "", f"dieee ottolien 42 {hashed('ottoline')}"]
    expected = [[5, 6, 7, 8, 9], [], [3, UNKNOWN_WORD, UNKNOWN_MARK, 4, UNKNOWN_WORD]]
    assert [ids.tolist() for ids in vocabulary.encode(texts)] == expected
    assert WordIds(vocabulary)(tf.constant(texts)).to_list() == expected
