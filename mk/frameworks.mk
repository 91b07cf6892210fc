.PHONY: test-frameworks bench-frameworks

# It downloads about 25 GB into uv's cache, so it is no part of `make test`.
test-frameworks: setup build module ## Judge and fix real PyTorch, JAX, TensorFlow and other environments
	CUPATH_TEST_FRAMEWORKS=real $(BIN)/python -m pytest tests/frameworks/test_environments.py \
		$(PYTEST_FLAGS)

ifeq ($(BENCH_FLAGS),)
bench: bench-frameworks
endif

bench-frameworks: setup-frameworks build ## Time doctor beside importing each real framework
	PYTHONPATH=tests $(BIN)/python bench/imports.py
