# `demo`, `playground`, `test` and `lint` use the dev profile, which is quick to build. `build`, and so `install`, `dist`
# and `bench`, use the release profile, which is quick to run.
CARGO := scripts/with-rust cargo
TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
PREFIX ?= $(HOME)/.local

.PHONY: cli demo playground dev test test-outside-data lint generate build install dist bench

cli:
	$(CARGO) build --locked -p aileron

demo: cli
	@PATH="$(TARGET)/debug:$$PATH" aileron sandbox -- scripts/demo

playground: cli
	scripts/web serve "$(TARGET)/debug"

# With the tests' own packages, so that every library has one set of features and is compiled once.
dev:
	$(CARGO) build --locked --workspace --bins --tests

test: export AILERON_ALL_CASES = 1
test: export AILERON_HISTORIES ?= 2000
test: dev
	scripts/with-test-programs $(CARGO) test --locked --workspace --no-fail-fast
	scripts/with-test-programs scripts/web test "$(TARGET)/debug"
	scripts/vscode package "$(TARGET)/aileron.vsix"

test-outside-data: dev
	scripts/with-test-programs scripts/test-outside-data $(CARGO) test --locked --workspace --test e2e --
	scripts/with-test-programs scripts/web test "$(TARGET)/debug" parity

lint:
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets -- -D warnings
	$(CARGO) clippy --locked -p aileron-component -p aileron-editor-component -p aileron-cel-component -p aileron-chart-component -p aileron-convert-component -p unruly --target wasm32-unknown-unknown -- -D warnings
	scripts/with-test-programs scripts/lint-templates
	scripts/web lint
	scripts/vscode lint
	scripts/with-test-programs actionlint integrations/github/*.yaml .github/workflows/*.yaml
	scripts/with-test-programs scripts/with-rust cargo-deny --locked check licenses bans sources
	shellcheck --external-sources .ci/run scripts/*

generate: cli
	scripts/generate "$(TARGET)/debug/aileron"

build:
	$(CARGO) build --locked --release -p aileron -p aileron-operator -p aileron-tests

install: build
	mkdir -p "$(PREFIX)/bin"
	install -m 755 "$(TARGET)/release/aileron" "$(TARGET)/release/aileron-operator" "$(PREFIX)/bin/"

dist: build
	scripts/with-test-programs scripts/dist "$(TARGET)/release" dist

bench: build
ifneq ($(filter simulation,$(or $(ONLY),simulation)),)
	AILERON_HISTORIES=100000 $(CARGO) test --locked --release -p aileron-commands --test simulation -- --nocapture
endif
ifneq ($(ONLY),simulation)
	$(CARGO) build --locked --profile component -p aileron-commands --example lint
	scripts/with-test-programs scripts/with-rust "$(TARGET)/release/aileron-bench" $(filter-out simulation,$(ONLY))
endif
