# Builds one engine for this machine's processor.
#
#   make VARIANT=chessml EXE=out      a name from variants/, or the path of any variant file
#   make EVALFILE=my.net              another network
#   make CPU=x86-64                   a binary for other machines, which picks its instructions when it runs
#   make pgo                          the same engine, laid out by a profile of its bench
#   make family                       every variant and knob, behind UCI options

VARIANT = default
EXE = standpat
EVALFILE =
CPU = native
SUFFIX = $(if $(filter Windows_NT,$(OS)),.exe)
# A folder of its own, so that these flags do not make `cargo build` start afresh.
BUILD = $(or $(CARGO_TARGET_DIR),target)/make
# It must be as new as rustc's LLVM: `rustup component add llvm-tools`.
PROFDATA = $(firstword $(wildcard $(shell rustc --print target-libdir)/../bin/llvm-profdata*) llvm-profdata)

# Values reach the shell as variables, never as words of a command.
export EXE EVALFILE BUILD
export STANDPAT_VARIANT = $(VARIANT)

# Takes a feature, and further flags for rustc.
build = RUSTFLAGS="$$RUSTFLAGS -C target-cpu=$(CPU) $(2)" cargo build --release --features $(1) --bin standpat-$(1) --target-dir "$$BUILD"
deliver = cp -f -- "$$BUILD/release/standpat-$(1)$(SUFFIX)" "$${EXE%$(SUFFIX)}$(SUFFIX)"

.PHONY: engine family pgo
engine:
	$(call build,custom)
	$(call deliver,custom)

family:
	$(call build,family)
	$(call deliver,family)

# The profile is named by its checksum, since cargo rebuilds for a new flag and not for a new file.
# Build scripts are instrumented too, and would leave their profiles among the sources.
pgo:
	@"$(PROFDATA)" merge --help > /dev/null || { echo "make pgo needs llvm-profdata: rustup component add llvm-tools, or set PROFDATA"; exit 1; }
	mkdir -p "$$BUILD"
	LLVM_PROFILE_FILE="$$(cd "$$BUILD" && pwd)/scripts.profraw" $(call build,custom,-C profile-generate)
	LLVM_PROFILE_FILE="$$BUILD/bench.profraw" "$$BUILD/release/standpat-custom$(SUFFIX)" bench
	profile="$$(cd "$$BUILD" && pwd)/$$(cksum < "$$BUILD/bench.profraw" | cut -d ' ' -f 1).profdata" && \
	"$(PROFDATA)" merge -o "$$profile" "$$BUILD/bench.profraw" && \
	$(call build,custom,-C profile-use=$$profile)
	$(call deliver,custom)
