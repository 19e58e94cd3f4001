# OpenBench runs plain `make` in the folder that an engine's config names. This one builds the family.

EXE = standpat-family

.PHONY: family
family:
	$(MAKE) -C .. family EXE="openbench/$(EXE)"
