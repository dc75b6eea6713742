# Each target first installs whatever it needs that is missing, and says so.

TARGET := $(or $(CARGO_TARGET_DIR),target)
BIN := $(TARGET)/debug

.PHONY: run cluster test test-cluster test-model test-package test-install bench bench-screens bench-cluster lint build build-everything release package

run: build
	@scripts/run-demo "$(BIN)"

cluster: build-everything
	@scripts/install-missing cluster
	@scripts/cluster "$(BIN)"

test: build-everything
	@scripts/install-missing test
	cargo test --workspace --locked
	npm test
	npm run test:browser
	PATH="$$PATH:$${CARGO_HOME:-$$HOME/.cargo}/bin" npm run test:desktop
	scripts/test-package "$(BIN)"

# One at a time, since each test has a cluster of its own.
test-cluster: build-everything
	@scripts/install-missing test
	@scripts/install-missing cluster
	cargo test --workspace --locked --test cluster -- --test-threads=1
	PATH="$$PATH:$${CARGO_HOME:-$$HOME/.cargo}/bin" npm run test:cluster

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

bench-cluster: build-everything
	@scripts/install-missing cluster
	cargo bench --workspace --locked --profile dev --bench two_workers

lint: node_modules
	@scripts/install-missing build
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	cargo clippy --workspace --test cluster --locked -- -D warnings
	npm run lint
	npm run typecheck
	scripts/licences

build: node_modules
	@scripts/install-missing build
	cargo build --locked

# In one go with the cluster and the tests, as their dependencies' features would otherwise have much compiled twice.
build-everything: node_modules
	@scripts/install-missing build
	cargo build --workspace --locked --bins --tests

release: node_modules
	@scripts/install-missing build
	cargo build --release --locked

package: release
	scripts/package "$(TARGET)/release" "$(TARGET)/package"

node_modules: package-lock.json
	@echo "Installing the screens' packages."
	npm ci --no-audit --no-fund
	@touch node_modules
