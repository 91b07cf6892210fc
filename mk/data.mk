.PHONY: tables

tables: setup-data ## Check data/, and write generated/ from it
	$(BIN)/python -m scripts.data.generate
