# Each target first installs whatever it needs that is missing, and says so. docs/contributing.md describes them.
# Only the targets with `cluster` in their name compile anything of Temporal or PostgreSQL.

TARGET := $(or $(CARGO_TARGET_DIR),target)
BIN := $(TARGET)/debug
# What the benchmarks are built with. Published figures are measured with `release`.
PROFILE := benchmark
export PATH := $(PATH):$(or $(CARGO_HOME),$(HOME)/.cargo)/bin

# What each half of `make check` reads.
SCREENS_FILES := ui tests/browser tests/desktop tests/benchmarks/screens 'package*.json' eslint.config.js '.prettier*' Makefile
RUST_FILES := src-tauri tests fixtures scripts .cargo 'Cargo.*' '*.toml' ui/src/backend/generated.ts Makefile

.PHONY: run scenarios check check-rust check-screens test lint lint-rust build screens system release package
.PHONY: test-model test-package test-install bench bench-screens cluster build-cluster lint-cluster test-cluster bench-cluster

run: build
	@scripts/run-demo "$(BIN)"

scenarios: system
	cargo run --locked --quiet --bin aval -- simulate fixtures/scenarios src-tauri/bundle/cases

check: system node_modules
	@scripts/if-changed "$(TARGET)/passed/screens" $(SCREENS_FILES) -- $(MAKE) --no-print-directory check-screens
	@scripts/if-changed "$(TARGET)/passed/rust" $(RUST_FILES) -- $(MAKE) --no-print-directory check-rust

check-screens: node_modules
	npm run --silent lint:quick
	npm run --silent typecheck
	npm test --silent

check-rust: lint-rust
	cargo test --locked --quiet --test quick

# The window and the package are tested as they are installed, with the bundle and the screens built in.
test: build
	@scripts/install-missing test
	cargo test --locked
	npm test
	npm run test:browser
	cargo build --locked --bins --features aval-shipped/built-in
	npm run test:desktop
	scripts/test-package "$(BIN)"

lint: lint-rust node_modules
	npm run lint
	npm run typecheck
	scripts/licences

lint-rust: system
	cargo fmt --all --check
	scripts/import-cycles
	cargo clippy --all-targets --locked -- -D warnings

build: system screens
	cargo build --locked --bins

screens: node_modules
	npm run --silent build -- --logLevel error

system:
	@scripts/install-missing build

release: system node_modules
	cargo build --release --locked --bins

package: release
	scripts/package "$(TARGET)/release" "$(TARGET)/package"

test-model: build
	@scripts/try-model "$(BIN)"

test-package: release
	@scripts/install-missing test
	scripts/test-package "$(TARGET)/release" --install

test-install: system node_modules
	@scripts/install-missing test
	scripts/test-install

bench: system node_modules
	scripts/bench --profile $(PROFILE)

bench-screens: system node_modules
	@scripts/install-missing test
	AVAL_PROFILE=$(PROFILE) scripts/bench-screens

cluster: build-cluster
	@scripts/cluster "$(BIN)"

# `--workspace` keeps the desktop build's features on, so that more of its dependencies are used again.
build-cluster: build
	@scripts/install-missing cluster
	cargo build --workspace --locked --bin aval-cluster

lint-cluster: system
	cargo clippy --workspace --locked --bin aval-cluster --test cluster --bench two_workers -- -D warnings

# One at a time, since each test has a cluster of its own.
test-cluster: build-cluster
	@scripts/install-missing test
	cargo test --workspace --locked --test cluster -- --test-threads=1
	npm run test:cluster

bench-cluster: build-cluster
	cargo bench --workspace --locked --profile dev --bench two_workers

node_modules: package-lock.json
	@echo "Installing the screens' packages."
	npm ci --no-audit --no-fund
	@touch node_modules
