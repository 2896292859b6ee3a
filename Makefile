# Everything is built with the release profile and for the whole workspace, so that wasmtime is compiled once.
CARGO := scripts/with-rust cargo
BUILD := --release --workspace --locked
BIN := $(abspath $(or $(CARGO_TARGET_DIR),target))/release

.PHONY: build install dist demo test test-outside-data lint bench generate

build:
	$(CARGO) build $(BUILD)

PREFIX ?= $(HOME)/.local
install: build
	mkdir -p "$(PREFIX)/bin"
	install -m 755 "$(BIN)/aileron" "$(BIN)/aileron-operator" "$(PREFIX)/bin/"

dist: build
	scripts/with-test-programs scripts/dist "$(BIN)" dist

demo: build
	@PATH="$(BIN):$$PATH" aileron sandbox -- scripts/demo

test: build
	scripts/with-test-programs $(CARGO) test $(BUILD) --no-fail-fast

test-outside-data: build
	scripts/with-test-programs scripts/test-outside-data $(CARGO) test $(BUILD) --test e2e --

lint:
	$(CARGO) fmt --all --check
	$(CARGO) clippy $(BUILD) --all-targets -- -D warnings
	$(CARGO) clippy --locked -p aileron-component -p aileron-cel-component -p aileron-chart-component -p unruly --target wasm32-unknown-unknown -- -D warnings
	scripts/with-test-programs scripts/lint-templates
	scripts/with-test-programs actionlint integrations/github/*.yaml .github/workflows/*.yaml
	scripts/with-test-programs scripts/with-rust cargo-deny --locked check licenses bans sources
	shellcheck --external-sources .ci/run scripts/*

bench: build
ifneq ($(filter simulation,$(or $(ONLY),simulation)),)
	AILERON_HISTORIES=100000 $(CARGO) test $(BUILD) --test simulation -- --nocapture
endif
ifneq ($(ONLY),simulation)
	$(CARGO) build --locked --profile component -p aileron-engine --example lint
	scripts/with-test-programs scripts/with-rust "$(BIN)/aileron-bench" $(filter-out simulation,$(ONLY))
endif

generate: build
	"$(BIN)/aileron" crds > charts/aileron-operator/crds.yaml
	"$(BIN)/aileron" explain --markdown > docs/rules.md
