# Each target first installs whatever it needs that is missing, and says so.

TARGET := $(or $(CARGO_TARGET_DIR),target)
BIN := $(TARGET)/debug

.PHONY: run test test-model test-package test-install bench bench-screens lint build release package

run: build
	@scripts/run-demo "$(BIN)"

# Built in one go with the tests, as their dependencies' features would otherwise have much compiled twice.
test: node_modules
	@scripts/install-missing build
	@scripts/install-missing test
	cargo build --workspace --locked --bins --tests
	cargo test --workspace --locked
	npm test
	npm run test:browser
	PATH="$$PATH:$${CARGO_HOME:-$$HOME/.cargo}/bin" npm run test:desktop
	scripts/test-package "$(BIN)"

test-model: build
	@scripts/try-model "$(BIN)"

test-package: release
	@scripts/install-missing test
	scripts/test-package "$(TARGET)/release" --install

test-install: node_modules
	@scripts/install-missing build
	@scripts/install-missing test
	scripts/test-install

bench: node_modules
	@scripts/install-missing build
	scripts/bench

bench-screens: node_modules
	@scripts/install-missing build
	@scripts/install-missing test
	scripts/bench-screens

lint: node_modules
	@scripts/install-missing build
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	npm run lint
	npm run typecheck
	scripts/licences

build: node_modules
	@scripts/install-missing build
	cargo build --workspace --locked

release: node_modules
	@scripts/install-missing build
	cargo build --workspace --release --locked

package: release
	scripts/package "$(TARGET)/release" "$(TARGET)/package"

node_modules: package-lock.json
	@echo "Installing the screens' packages."
	npm ci --no-audit --no-fund
	@touch node_modules
