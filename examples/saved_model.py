"""Classify texts with a model's SavedModel, with TensorFlow alone.

python examples/saved_model.py saved_models/NAME/1 "I always fail." "We had soup."
"""

import sys

import tensorflow as tf

if len(sys.argv) < 3:
    sys.exit(__doc__)
folder, *texts = sys.argv[1:]
outputs = tf.saved_model.load(folder).signatures["serving_default"](text=tf.constant(texts))

print(f"The SavedModel in {folder} gives:")
columns = (outputs[name].numpy() for name in ("score", "label", "risk"))
for text, score, label, risk in zip(texts, *columns, strict=True):
    verdict = "words of risk" if risk else label.decode() or "-"
    print(f"  {score:.2f}  {verdict:24}{text}")
