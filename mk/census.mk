.PHONY: census

# It downloads tens of gigabytes, so it is no part of `make test` or `make setup`.
census: micromamba build ## Score the verdicts on 100 real GPU packages; see CENSUS_FLAGS=--help
	@scripts/install-system-packages tests/census/system.apt
	PYTHONPATH=tests $(BIN)/python -m census $(CENSUS_FLAGS)
