"""docs/porting.md, step by step, with nothing of icodle."""

import json
import re
from collections import namedtuple
from itertools import pairwise

import numpy as np
from onnxruntime import InferenceSession

WORD = "[a-zA-Z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u3040-\u9fff\uac00-\ud7a3]"
MARK, LETTER = r'[.,!?;:"()\[\]*/-]', "[a-zA-Z0-9]"
CHUNK = rf"[^ \n\f](?:(?!(?<={LETTER}){MARK}|(?<={MARK}){LETTER})[^ \n\f])*"
Chunk = namedtuple("Chunk", "start end ids shape hint gap")


def read(path):
    return json.loads(path.read_bytes())


def sigmoid(logit):
    return np.exp(-np.logaddexp(0, -logit))


def run(session, **inputs):
    return session.run(None, {k: np.array([v or [0]], np.int32) for k, v in inputs.items()})[0][0]


def squeezed(word):
    return re.sub(r"([a-z])\1+", r"\1", word)


class Words:
    def __init__(self, folder):
        self.stored = read(folder / "vocabulary.json")
        self.ids = {word: position for position, word in enumerate(self.stored["words"])}
        self.squeezed = {squeezed(word): id for word, id in reversed(self.ids.items())}

    def __call__(self, text):
        text = text.lower() if self.stored["rules"]["lowercase"] else text
        for pattern, new in self.stored["rules"]["table"]:
            text = re.sub(pattern, new, text, flags=re.ASCII)
        return list(map(self.id, text.split()))

    def id(self, token):
        is_word, modulus = re.search(WORD, token), 2**31 - 1
        total = sum(ord(c) * pow(1583458089, 1 + n % 64, modulus) for n, c in enumerate(token))
        hashed = ("#" if not is_word else "#s" if len(token) <= 3 else "#w") + str(total % modulus)
        stretched = re.search(r"([a-z])\1\1", token) and self.squeezed.get(squeezed(token))
        return self.ids.get(token) or self.ids.get(hashed) or stretched or (1 if is_word else 2)


def clean(text, rules):
    spans = [(n - 1, n) for n in range(len(text) + 2)]
    text = "\n" + text.translate(dict(rules["folds"])) + "\n"
    for pattern, new in rules["replacements"]:
        for match in reversed(list(re.finditer(pattern, text, re.ASCII))):
            start, end = match.span()
            spans[start:end] = [(spans[start][0], spans[end - 1][1])] * len(new)
            text = text[:start] + new + text[end:]
    return text, spans


def chunk_spans(text):
    for match in re.finditer(CHUNK, text):
        offsets = np.cumsum([0, *(len(each.encode()) for each in match[0])])
        cuts = {*np.searchsorted(offsets, range(0, offsets[-1], 100)).tolist(), len(match[0])}
        yield from pairwise(sorted(match.start() + cut for cut in cuts))


def chunks_of(text, words):
    spans, pending = list(chunk_spans(text)), []
    for (start, end), following in zip(spans, [*spans[1:], None], strict=False):
        space = text[end : following[0]] if following else "\f"
        gap = min(3, bool(space) + space.count("\n") + 2 * space.count("\f"))
        pending.append((start, end, gap))
        if (stopped := text[start] in ".!?") or gap == 3:
            size = (len(pending) > 24) + (len(pending) > 60)
            for first, last, gap in pending:
                case = ("a" <= text[first] <= "z") + 2 * ("A" <= text[first] <= "Z")
                shape = 1 + case + 3 * gap + 12 * stopped + 24 * size
                hint = (text[first] in ".!?" and gap > 0) + (gap == 2) * (-1.5 if stopped else 5)
                yield Chunk(first, last, words(text[first:last]), shape, hint, gap)
            pending = []


def sentence_bounds(chunks, end_logits, threshold):
    so_far = np.cumsum([len(each.ids) for each in chunks], dtype=int)
    logits = np.array([-10_000, *end_logits])[so_far] + [each.hint for each in chunks]
    edges, since = [0], 0
    for n, chunk in enumerate(chunks[:-1]):
        rival = min(2, logits[max(n - 1, 0) : n + 2].max())
        likely = chunk.gap == 3 or (sigmoid(logits[n]) >= threshold and logits[n] >= rival)
        since = 0 if chunk.ids and likely else since + 1
        if chunk.ids and since % 120 == 0:
            edges.append(n + 1)
    return pairwise([*edges, len(chunks)])


class Port:
    def __init__(self, folder, reader, cleaning, *, first_stage=False):
        self.about, self.cleaning = read(folder / "icodle.json"), read(cleaning)
        self.about |= self.about["first_stage"] if first_stage else {}
        self.thresholds, self.limits = self.about["thresholds"], read(reader / "reader.json")
        self.words, self.network = Words(folder), InferenceSession(folder / "network.onnx")
        self.reader_words, self.reader = Words(reader), InferenceSession(reader / "network.onnx")
        self.second = None
        if (folder / "second").exists() and not first_stage:
            self.second = InferenceSession(folder / "second/network.onnx")
            self.doubt = read(folder / "second/doubt.json")

    def __call__(self, given):
        text, spans = clean(given, self.cleaning)
        chunks = list(chunks_of(text, self.reader_words))
        ids = [id for each in chunks for id in each.ids]
        shapes = [each.shape for each in chunks for _ in each.ids]
        tokens = run(self.reader, ids=ids, shapes=shapes)[: len(ids)]
        offsets, steps, sentences = np.cumsum([0, *(len(each.ids) for each in chunks)]), [], []
        for first, last in (
            sentence_bounds(chunks, tokens[:, 0], self.limits["end"]) if chunks else ()
        ):
            start, end = chunks[first].start, chunks[last - 1].end
            own = slice(offsets[first], offsets[last])
            shared = self.words.stored == self.reader_words.stored
            own_ids = ids[own] if shared else self.words(text[start:end])
            logits = self.logits(own_ids)
            steps.append({"clean": text[start:end], "ids": own_ids, "logits": logits.tolist()})
            place = {"start": spans[start][0], "end": spans[end - 1][1]}
            sentences.append(self.verdict(logits, tokens[own]) | place)
        if self.about["unit"] == "document" or not chunks:
            words = given.replace("\0", " ") if self.about["unit"] == "document" else ""
            whole = self.verdict(self.logits(self.words(words)), tokens)
            whole["risk"] |= any(each["risk"] for each in sentences)
        else:
            whole = self.pooled(sentences, text[chunks[0].start : chunks[-1].end])
        result = self.named(whole) | {"sentences": list(map(self.named, sentences))}
        return {"reader": {"ids": ids, "shapes": shapes}, "sentences": steps, "result": result}

    def logits(self, ids):
        logits = run(self.network, ids=ids)
        if self.second and logits[-1] > 0 and len(ids) <= 128:
            score, risk, weight = map(self.doubt.get, ["score", "risk", "weight"])
            if logits[1] < risk[1] and (logits[1] > risk[0] or score[0] < logits[0] < score[1]):
                logits[:-1] = weight * run(self.second, ids=ids) + (1 - weight) * logits[:-1]
        return logits

    def probabilities(self, logits):
        scaled = logits[2:-1] / self.about["calibration"]["temperature"]
        return np.exp(scaled - np.logaddexp.reduce(scaled))

    def verdict(self, logits, tokens):
        """A model that has learnt risk is taken to be of the ten forms."""
        way, limits, familiarity = self.about["risk"], self.thresholds, logits[-1]
        known, words = tokens[:, 2:].sum(axis=0)
        if way == "detector":
            familiarity = known / words if words else -1
        score, risk = (
            sigmoid(platt["scale"] * logit + platt["bias"])
            for platt, logit in zip(
                map(self.about["calibration"].get, ["score", "risk"]), logits, strict=False
            )
        )
        readable = familiarity >= (limits["familiarity"] if self.about["has_none"] else 0)
        risk = way == "own" and familiarity > 0 and risk >= limits["risk"]
        if way != "none" and known > 0:
            detector = self.limits["risk"] if limits["detector"] is None else limits["detector"]
            risk = risk or sigmoid(tokens[:, 1].max()) >= detector
        return {
            "score": float(score * readable if self.about["has_none"] else 1),
            "readable": bool(readable),
            "risk": bool(risk),
            "probabilities": self.probabilities(logits),
        }

    def pooled(self, sentences, text):
        each = {key: np.array([one[key] for one in sentences]) for key in sentences[0]}
        scores, flag = each["score"], self.thresholds["flag"]
        score = max(1 - np.prod(1 - scores[scores >= flag]), scores.max())
        weights = (scores * each["readable"] + 1e-6) ** 2
        probabilities = np.average(each["probabilities"], 0, weights)
        if len(sentences) > 1 and len(text.encode()) <= 300 and score >= flag / 2:
            probabilities = self.probabilities(self.logits(self.words(text)))
        anywhere = {key: bool(each[key].any()) for key in ("readable", "risk")}
        return anywhere | {"score": float(score), "probabilities": probabilities}

    def named(self, verdict):
        flagged = verdict["score"] >= self.thresholds["flag"] and verdict["readable"]
        flagged &= not verdict["risk"]
        chances = dict(zip(self.about["labels"], verdict["probabilities"].tolist(), strict=True))
        best = max(chances, key=chances.get)
        label = best if flagged and chances[best] >= self.thresholds["label"] else None
        return verdict | {"flagged": flagged, "label": label, "probabilities": chances}
