# Each target first installs whatever it needs that is missing, and says so.

BIN := $(or $(CARGO_TARGET_DIR),target)/debug

.PHONY: run test test-model lint build

run: build
	@scripts/run-demo "$(BIN)"

test: build
	@scripts/install-missing test
	cargo test --workspace --locked
	npm test
	npm run test:browser
	PATH="$$PATH:$${CARGO_HOME:-$$HOME/.cargo}/bin" npm run test:desktop

test-model: build
	@scripts/try-model "$(BIN)"

lint: node_modules
	@scripts/install-missing build
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	npm run lint
	npm run typecheck

build: node_modules
	@scripts/install-missing build
	cargo build --workspace --locked

node_modules: package-lock.json
	@echo "Installing the screens' packages."
	npm ci --no-audit --no-fund
	@touch node_modules
