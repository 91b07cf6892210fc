# The tests and some scripts install conda-forge's packages with micromamba.
MICROMAMBA_VERSION := 2.9.0
MICROMAMBA_DIR := $(CURDIR)/$(VENV)/micromamba-$(MICROMAMBA_VERSION)
export PATH := $(MICROMAMBA_DIR):$(PATH)

.PHONY: micromamba

setup: micromamba

# mypy reads rattler's types.
lint: setup-conda

micromamba: $(MICROMAMBA_DIR)/micromamba

$(MICROMAMBA_DIR)/micromamba: | setup-conda
	$(BIN)/python scripts/fetch_micromamba.py $(MICROMAMBA_VERSION) $@
