BENCH_FLAGS ?=

.PHONY: bench

bench: setup-bench micromamba build module ## Time cupath beside cuda-pathfinder; BENCH_FLAGS=--help has more
	cmake --build $(BUILD) --target cupath-static
	PYTHONPATH=tests $(BIN)/python bench/run.py $(BENCH_FLAGS)
