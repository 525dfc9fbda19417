PYTHON ?= python3
VENV := .venv

.PHONY: run install test lint bench lock

run: install
	$(VENV)/bin/streamlit run app.py

install: $(VENV)/.installed

$(VENV)/.installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet $(PIP_OPTIONS) --requirement requirements.txt --editable ".[dev]"
	touch $@

test: install
	$(VENV)/bin/pytest --numprocesses auto --dist loadfile --no-loadscope-reorder $(PYTEST_OPTIONS)

lint: install
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

bench: install .venv-peers/.installed
	$(VENV)/bin/python -m benchmarks $(BENCHMARKS)

.venv-peers/.installed: pyproject.toml
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --upgrade "pip>=25.1"
	.venv-peers/bin/python -m pip install --quiet --group peers
	touch $@

lock:
	uv pip compile pyproject.toml --universal --python-version 3.11 --no-header --no-annotate --output-file requirements.txt
