PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: quickstart test test-inference lint

quickstart: $(VENV)/installed
	$(BIN)/icodle embeddings train icodle/data/corpus/train.jsonl --out embeddings/quickstart.bin --overwrite
	$(BIN)/icodle embeddings inspect embeddings/quickstart.bin --word sad --word failure --top 5
	$(BIN)/icodle train experiments/quickstart.yaml --overwrite
	TF_ENABLE_ONEDNN_OPTS=0 TF_CPP_MIN_LOG_LEVEL=3 $(BIN)/python examples/saved_model.py saved_models/quickstart/1 "I always ruin everything." "The bus was late."
	$(BIN)/icodle analyze experiments/sample_entry.txt --model saved_models/quickstart --explain

test: $(VENV)/installed
	$(BIN)/pytest -q -n 2 --dist loadfile

# In a new environment of its own, as the README tells a user to make it.
test-inference: $(VENV)/installed
	$(PYTHON) -m venv --clear $(VENV)/inference
	$(VENV)/inference/bin/pip install --quiet -r requirements-inference.txt
	$(VENV)/inference/bin/pip install --quiet --no-deps .
	ICODLE_INFERENCE_VENV=$(VENV)/inference $(BIN)/pytest -q tests/test_inference_install.py

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/installed: setup.cfg
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python -e ".[bert,cluster,test,lint]"
	touch $@
