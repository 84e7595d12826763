"""Write the vectors of spaCy's en_core_web_lg in word2vec's binary format, most frequent first.

python benchmarks/explosion_vectors.py embeddings/explosion.300d.bin
"""

import sys
from pathlib import Path

import spacy

if len(sys.argv) != 2:
    sys.exit(__doc__)
vocab = spacy.load("en_core_web_lg").vocab
words = [word for key in vocab.vectors if (word := vocab.strings[key]).split() == [word]]
with Path(sys.argv[1]).open("xb") as file:
    file.write(f"{len(words)} {vocab.vectors_length}\n".encode())
    file.writelines(f"{word} ".encode() + vocab.get_vector(word).tobytes() for word in words)
