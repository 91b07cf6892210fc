TEST_TARGETS += test-docs

DOCS := $(abspath $(BUILD))/docs
LYCHEE_VERSION := 0.23.0
LYCHEE_BIN := $(abspath $(BUILD))/lychee-$(LYCHEE_VERSION)/bin

# The manual asks the built programs and the built module what they hold.
DOCS_ENV = PATH="$(abspath $(BUILD))/bin:$(BIN):$(LYCHEE_BIN):$$PATH" \
	PYTHONPATH="$(abspath $(BUILD))/python:$(CURDIR)/docs/_ext"
SPHINX = $(DOCS_ENV) sphinx-build --quiet --fail-on-warning --doctree-dir $(DOCS)/doctrees

.PHONY: docs docs-site docs-picture check-links test-docs

# mypy reads Sphinx's types.
lint: setup-docs

docs: setup-docs build module ## Build the manual in build/docs/html, and build/docs/man/cupath.1
	@rm -rf $(DOCS)/doctrees $(DOCS)/html $(DOCS)/man
	@$(SPHINX) --builder html docs $(DOCS)/html
	@$(SPHINX) --builder man docs $(DOCS)/man
	@echo "The manual is $(DOCS)/html/index.html"

docs-site: docs ## Build the manual of every release tag too, in build/docs/site
	@rm -rf $(DOCS)/site
	$(BIN)/python scripts/build-site.py $(DOCS)/html $(DOCS)/site

docs-picture: setup-docs micromamba build ## Redraw the README's picture of doctor
	PYTHONPATH=tests $(BIN)/python docs/picture.py > $(BUILD)/doctor.svg
	mv $(BUILD)/doctor.svg docs/doctor.svg

$(LYCHEE_BIN)/lychee: | micromamba
	micromamba create --yes --quiet --prefix $(dir $(LYCHEE_BIN)) \
		--override-channels --channel conda-forge lychee=$(LYCHEE_VERSION)

check-links: docs $(LYCHEE_BIN)/lychee ## Check the manual's links, outside ones included
	$(DOCS_ENV) scripts/check-links $(DOCS)/html

# The README's `make demo` runs here, before the tests, because it reinstalls the module.
test-docs: setup-docs-tests micromamba docs demo $(LYCHEE_BIN)/lychee ## Check the manual's links, examples and site
	$(DOCS_ENV) scripts/check-links --offline $(DOCS)/html *.md
	$(DOCS_ENV) python -m pytest --numprocesses $(JOBS) tests/docs $(PYTEST_FLAGS)
