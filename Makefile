PYTHON ?= python3
BIN := .venv/bin
SOURCES := pyproject.toml setup.py $(shell find cysrc src/devmath/catalogue -type f -not -name '*.pyc')

.PHONY: demo test lint sweep bench sanitize

demo: .venv/built
	$(BIN)/python examples/demo.py

test: .venv/built .venv/with-test
	$(BIN)/python -m pytest -q -n auto

lint: .venv/built .venv/with-test .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/cython-lint $(shell find cysrc -name '*.pyx' -o -name '*.px[di]')
	$(BIN)/mypy

# Every input of every function whose inputs have at most 32 bits, against an H100's checksums.
sweep: .venv/built
	$(BIN)/devmath verify --exhaustive

bench: .venv/built .venv/with-bench
	$(BIN)/python -m benchmarks.peer_speed

# The driver's tests, with the driver and the argument conversions under AddressSanitizer and UBSan. Needs GCC.
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
sanitize: .venv/built .venv/with-test .venv/with-build
	rm -rf build/sanitized && mkdir -p build/sanitized && cp -r src/devmath build/sanitized
	DEVMATH_BUILD='driver arguments_*' CXXFLAGS='$(SANITIZE)' LDFLAGS='$(SANITIZE)' \
	    $(BIN)/python setup.py -q build_ext --force -b build/sanitized -t build/sanitized/objects
	LD_PRELOAD="$$(c++ -print-file-name=libasan.so) $$(c++ -print-file-name=libstdc++.so)" \
	    ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONPATH=build/sanitized \
	    $(BIN)/python -m pytest -q $(foreach name,invariance arguments pairs ufunc_protocol vector_norms,tests/test_$(name).py)

$(BIN)/python:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q --upgrade 'pip>=25.1'

.venv/built: $(SOURCES) | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

# The development tools are dependency groups, so installing them does not rebuild devmath.
.venv/with-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --group $*
	touch $@
