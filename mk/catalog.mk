.PHONY: check-catalog

check-catalog: build module micromamba ## Check the catalog on real packages; CATALOG_FLAGS selects, as in "--cuda 13"
	PATH="$(abspath $(BUILD))/bin:$(BIN):$$PATH" PYTHONPATH="$(BUILD)/python" \
		scripts/check-catalog $(CATALOG_FLAGS)
