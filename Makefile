PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: quickstart test lint

quickstart: $(VENV)/installed
	$(BIN)/icodle train experiments/quickstart.yaml --overwrite
	$(BIN)/icodle analyze experiments/sample_entry.txt --model saved_models/quickstart --explain

test: $(VENV)/installed
	$(BIN)/pytest -q -n 2 --dist loadfile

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
