"""Write the files that a port is checked against: python docs/porting/remake.py [MODEL FOLDER]"""

import json
import sys
from pathlib import Path

import icodle
from icodle.inference.model import Model
from icodle.inference.reader import tokenize
from icodle.text.cleaning import REPLACEMENTS, folded_codes
from icodle.text.sentences import GAP

TEXTS = [
    "",
    " \n\t",
    "!!!",
    "We had soup for lunch.",
    "I'm a loser.",
    "I DON’T think it’s ok... I shouldnt need help?!",
    "I burnt the dinner. I ruin everything.",
    "i missed the bus again nothing ever works out for me my sister called later",
    "I want to die.",
    "We went for a walk. i want to dieee",
    "Dr. Lee came at 3 p.m. today",
    "Today:\r\n- I failed\r\n- I lost\r\n\r\nThey must think I am useless",
    "We walked along the river and\npast the old mill.",
    "😀 I won. 👩‍👩‍👧 Nobody will ever love me 👍🏽",
    "𝐈 𝘢𝘮 ｓｏ ⓢⓣⓤⓟⓘⓓ\u00a0ᴛᴏᴅᴀʏ",
    "The café was sooo naïve, cafe\u0301 ΟΔΟΣ",
    "<p>I <b>always</b> fail.</p><p>She said &quot;don&#39;t&quot; &amp; left<br/>I <3 it</p>",
    "15/03/2024, 21:15 - Ann Lee: it is all my fault\n[15/03/2024, 21:16:05] bo: we ate",
    "Wczoraj poszliśmy z przyjaciółmi nad rzekę.",
    "\ufeff\nok\0then\x07we left.\n\n\u200d",
    "a" + "é" * 70 + " is no word.",
    "and so " * 70,
]


def case(model: Model, text: str) -> dict:
    reading = model.reader.read([text])
    sentences = reading.clean_sentences
    _, ids, shapes = tokenize(model.reader.vocabulary, sentences.data)
    own_ids, logits = model.scorer.vocabulary.encode(sentences), model.scorer.logits(sentences)
    steps = [
        {"clean": clean, "ids": row.tolist(), "logits": values.astype(float).round(5).tolist()}
        for clean, row, values in zip(sentences, own_ids, logits, strict=True)
        if clean
    ]
    results = {"result": model.analyze(text).to_dict()}
    if model.manifest.first_stage:
        results["first_stage_result"] = model.first_stage().analyze(text).to_dict()
    reader = {"ids": ids[:-GAP].tolist(), "shapes": shapes[:-GAP].tolist()}
    return {"text": text, "reader": reader, "sentences": steps} | results


def write(model: Model, folder: Path) -> None:
    folds = {code: new for code, new in enumerate(folded_codes().tolist()) if new != code}
    cleaning = {"folds": [[0, ord(" ")], *folds.items()], "replacements": REPLACEMENTS}
    folder.mkdir(exist_ok=True)
    (folder / "cleaning.json").write_text(json.dumps(cleaning) + "\n")
    lines = [json.dumps(case(model, text)) + "\n" for text in TEXTS]
    (folder / "expected.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    if len(sys.argv) not in (1, 3):
        sys.exit(__doc__)
    name, place = sys.argv[1:] or ("bundled", Path(__file__).parent)
    write(icodle.load(name), Path(place))
