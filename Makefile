# Builds one variant for this machine's processor.
#
#   make VARIANT=chessml EXE=out      a name from variants/, or the path of any variant file
#   make EVALFILE=my.net              another network
#   make CPU=x86-64                   a binary for other machines, which picks its instructions when it runs

VARIANT = default
EXE = standpat
EVALFILE =
CPU = native
SUFFIX = $(if $(filter Windows_NT,$(OS)),.exe)
# A folder of its own, so that these flags do not make `cargo build` start afresh.
BUILD = $(or $(CARGO_TARGET_DIR),target)/make

# Values reach the shell as variables, never as words of a command.
export EXE EVALFILE BUILD
export STANDPAT_VARIANT = $(VARIANT)

.PHONY: engine
engine:
	RUSTFLAGS="$$RUSTFLAGS -C target-cpu=$(CPU)" cargo build --release --features custom --bin standpat-custom --target-dir "$$BUILD"
	cp -f -- "$$BUILD/release/standpat-custom$(SUFFIX)" "$${EXE%$(SUFFIX)}$(SUFFIX)"
