.PHONY: census

# It downloads about 45 GB, so it is no part of `make test`.
census: setup-census build ## Score the verdicts on 100 real GPU packages; CENSUS_FLAGS=--help
	PYTHONPATH=tests $(BIN)/python -m census $(CENSUS_FLAGS)
