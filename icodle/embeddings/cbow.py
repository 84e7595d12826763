"""word2vec's continuous bag of words, trained on the user's own text."""

import numpy as np

from icodle.embeddings.vectors import Vectors

# word2vec's usual 5 epochs suit billions of words, and leave a small corpus's vectors all alike.
MIN_EPOCHS, MAX_EPOCHS = 5, 50
TOKENS_TO_SEE = 10_000_000


def train_cbow(sentences: list[list[str]], *, width: int, seed: int, min_count: int) -> Vectors:
    """Vectors for the words that occur at least `min_count` times, which may be none."""
    from gensim.models.word2vec import MAX_WORDS_IN_BATCH, Word2Vec

    # gensim ignores whatever a sentence has beyond its limit.
    pieces = [
        sentence[start : start + MAX_WORDS_IN_BATCH]
        for sentence in sentences
        for start in range(0, len(sentence), MAX_WORDS_IN_BATCH)
    ]
    # With more than one worker, the order of updates is left to chance.
    model = Word2Vec(vector_size=width, min_count=min_count, sg=0, seed=seed % 2**32, workers=1)
    if pieces:
        model.build_vocab(pieces)
    if not len(model.wv):
        return Vectors([], np.zeros((0, width), np.float32))
    epochs = min(max(TOKENS_TO_SEE // model.corpus_total_words, MIN_EPOCHS), MAX_EPOCHS)
    model.train(pieces, total_examples=len(pieces), epochs=epochs)
    return Vectors(model.wv.index_to_key, model.wv.vectors)
