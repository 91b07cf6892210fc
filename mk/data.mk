.PHONY: tables refresh test-future

# mypy reads these libraries' types.
lint: setup-data

tables: setup-data ## Check data/, and write generated/ from it
	$(BIN)/python -m scripts.data.generate

refresh: setup-data setup-conda build ## Compare data/ with its sources; REFRESH_FLAGS selects, as in "gpus --gpus FILE"
	$(BIN)/python -m scripts.data.refresh --cupath $(BUILD)/bin/cupath $(REFRESH_FLAGS)

test-future: setup build module ## Judge real environments with the last year cut from data/
	CUPATH_TEST_FRAMEWORKS=real $(BIN)/python -m pytest tests/data/test_future.py $(PYTEST_FLAGS)
