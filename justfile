# Run these through ./x, which first installs what they need.

set positional-arguments

node_test := "node --test --test-concurrency=1 --test-reporter=spec"
wasm := "--target wasm32-unknown-unknown"
windows := "x86_64-pc-windows-gnu"
packaged := if os() == "macos" { arch() + "-apple-darwin" } else { arch() + "-unknown-linux-musl " + windows }
native := "--workspace --exclude agentui-shell --exclude agentui-frame"

[private]
default:
    @just --list --unsorted

# Ask a few real questions in your browser, and print the answers
demo *args:
    cargo run --locked -- demo "$@"

# Compile this project's own reconnect back-off, and ask about it with a computed block
demo-computed: build
    rustc --edition 2024 --crate-type cdylib {{ wasm }} -O -C strip=symbols examples/backoff/module.rs -o target/backoff.wasm
    cargo run --locked -- ask --spec examples/backoff/question.json

# Start a small dev server, and tune its page live in your browser
demo-app: build
    node examples/app/demo.mjs target/debug/agentui

# Build, and put `agentui` in cargo's bin folder
install:
    cargo install --locked --path host --bin agentui

# Lint everything, then run the Rust tests and drive the binary from outside
test: lint
    cargo test --locked
    {{ node_test }} --test-concurrency=2 $(ls tests/*/*.test.mjs | grep -vE '^tests/(agents|browsers|frameworks|live|package|windows)')

# Try real models and real clients. The first run installs them, with micromamba, python3 and npm
test-live: build
    tests/live/run
    {{ node_test }} tests/live-clients/*.test.mjs

# Drive the real Claude Code, Codex, Gemini CLI and OpenCode against a scripted model. It needs Linux
test-agents *names: build
    tests/agents/run "$@"

# Build for Windows with MinGW, and run the main jobs under Wine
test-windows:
    cargo build --locked --bin agentui --target {{ windows }}
    {{ node_test }} tests/windows/*.test.mjs

# Tune and point at React, Vue, Svelte and Next apps. The first run installs them from npm
test-apps *names: build
    tests/frameworks/run "$@"

# Do the main jobs in Chromium, Firefox and WebKit, or in those that you name. It needs Linux
test-browsers *names: build
    AGENTUI_BROWSERS="$*" {{ node_test }} tests/browsers/*.test.mjs

# 50 agents and 10 tabs ask and answer 5,000 questions while hubs, agents and sockets are killed
storm seed="1": build
    AGENTUI_STORM=full AGENTUI_SEED={{ seed }} {{ node_test }} tests/faults/storm.test.mjs

# Fuzz the parsers. Takes the seconds for each, and the names of targets
fuzz *args:
    fuzz/run "$@"

# Write this version's database and widget into tests/fixtures, for later releases to open
fixtures: build
    node tests/fixtures/generate.mjs

# Install from the packages and from a copy of HEAD, delete the source, and use the binary
test-package: package
    {{ node_test }} tests/package/*.test.mjs

build:
    cargo build --locked

# rustfmt, clippy, Prettier, ESLint and TypeScript
lint: build
    cargo fmt --all --check
    cargo clippy --locked --all-targets {{ native }} --no-default-features --features agentui/computed -- -D warnings
    cargo clippy --locked --all-targets {{ wasm }} --package agentui-shell --package agentui-frame -- -D warnings
    npx prettier --log-level warn --check .
    npx eslint .
    npx tsc
    npx tsc --project packaging

# clippy for Windows and macOS. Nothing is linked, so `true` can stand in for Apple's C tools
lint-cross:
    cargo clippy --locked --all-targets --target {{ windows }} -- -D warnings
    CC_aarch64_apple_darwin=true AR_aarch64_apple_darwin=true cargo clippy --locked --all-targets --target aarch64-apple-darwin -- -D warnings

# ShellCheck, Ruff and actionlint
lint-scripts:
    shellcheck x .ci/run fuzz/run tests/agents/run tests/frameworks/run tests/live/run
    ruff check --no-cache tests/live
    ruff format --no-cache --check tests/live
    actionlint .github/workflows/*.yml

format:
    cargo fmt --all
    npx prettier --log-level warn --write .

# Measure a release build. Name some of tests/bench to run only those
bench *names="launch hooks memory latency page inbox history terminal prompt preview app computed diff plan rounds library conversations neighbours":
    cargo build --locked --release --bin agentui --example bare-rmcp
    for name in {{ names }}; do AGENTUI_BIN="$PWD/target/release/agentui" node "tests/bench/$name.mjs" || exit; done

# Rebuild the page into dist/ on every change. Serve it with AGENT_UI_WEB_DIR=dist
watch:
    trunk watch

# Leave archives, npm tarballs and checksums in target/package. Takes Rust targets
package *targets=packaged: package-page (package-binary targets) (package-files targets)

# The release workflow runs these three steps on different machines.
[private]
package-page:
    CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-target}/web" trunk build --release --cargo-profile wasm

[private]
package-binary *targets:
    for target in {{ targets }}; do AGENT_UI_WEB_DIR=dist cargo build --locked --release --bin agentui --target "$target" || exit; done

[private]
package-files *targets:
    node packaging/pack.mjs {{ targets }}

# Retake the README's picture
screenshot: build
    node tests/support/screenshot.mjs
