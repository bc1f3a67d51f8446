#!/bin/sh
# Installs what a recipe needs and is missing, then runs it: ./x demo, ./x test, or ./x to list them all.
set -eu
cd "$(dirname "$0")"
tools=$PWD/target/tools
PATH=$PATH:$tools/bin:$tools/conda/bin
export PATH

has() { command -v "$1" >/dev/null; }
announce() { echo "x: installing $*" >&2; }

# From conda-forge where micromamba is at hand, because that takes seconds. Otherwise from source.
need() {
  program=$1 conda_package=$2
  shift 2
  has "$program" && return
  announce "$program into target/tools"
  if has micromamba && [ -n "$conda_package" ]; then
    [ -d "$tools/conda" ] && verb=install || verb=create
    micromamba "$verb" --yes --quiet --prefix "$tools/conda" --channel conda-forge "$conda_package"
  elif [ $# -gt 0 ]; then
    cargo install --root "$tools" "$@"
  else
    echo "x: please install $program, or micromamba so that it can be fetched" >&2
    exit 1
  fi
}

apt_install() {
  announce "$* with apt-get"
  [ "$(id -u)" = 0 ] && as_root="env" || as_root="sudo"
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

need_from_apt() {
  program=$1
  shift
  has "$program" && return
  has apt-get || { echo "x: please install $program; Debian has it in $*" >&2; exit 1; }
  apt_install --no-install-recommends "$@"
}

need_target() {
  [ -d "$(rustc --print target-libdir --target "$1")" ] && return
  announce "Rust's target $1"
  rustup target add "$1"
}

# Each target, with the C compiler for it.
need_toolchains() {
  for target; do
    need_target "$target"
    case $target in
      *-linux-musl) need_from_apt musl-gcc musl-tools ;;
      *-windows-gnu) need_from_apt x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64 ;;
    esac
  done
}

# For the targets that are named, or else for those that the justfile packages.
need_packaging() {
  # shellcheck disable=SC2046 # The targets are separate words.
  [ $# -gt 0 ] || set -- $(just --evaluate packaged)
  case $* in *-windows-*) need_from_apt zip zip ;; esac
  need_toolchains "$@"
}

need_linters() {
  if ! cargo clippy --version >/dev/null 2>&1 || ! cargo fmt --version >/dev/null 2>&1; then
    announce "clippy and rustfmt"
    rustup component add clippy rustfmt
  fi
}

need_test_tools() {
  need_linters
  if ! cmp -s package-lock.json node_modules/.installed-lock.json; then
    announce "npm packages into node_modules"
    npm ci
    cp package-lock.json node_modules/.installed-lock.json
  fi
  if ! node -e 'import("./tests/support/browser.mjs").then((m) => process.exit(m.findChromium() ? 0 : 1))'; then
    if grep -qs '^ID=debian' /etc/os-release; then
      apt_install chromium
    else
      announce "Chromium with Playwright"
      npx playwright-core install chromium
    fi
  fi
  if ! has sqlite3 && ! has micromamba && has apt-get; then apt_install sqlite3; fi
  need sqlite3 sqlite
  # The public address is tested behind nginx. Debian's package would start a server of its own, so it comes second.
  PATH=$PATH:/usr/sbin
  if ! has nginx && ! has micromamba && has apt-get; then apt_install nginx-light; fi
  need nginx nginx
  if ! has openssl && ! has micromamba && has apt-get; then apt_install openssl; fi
  need openssl openssl
  # The LAN test makes network namespaces, which only root can.
  if [ "$(id -u)" = 0 ] && has apt-get && ! has ip; then apt_install iproute2; fi
}

need_browsers() {
  missing=
  has chromedriver || missing="$missing chromium-driver"
  has firefox-esr || has firefox || missing="$missing firefox-esr"
  has WebKitWebDriver || missing="$missing webkit2gtk-driver libgl1-mesa-dri libegl1 libgles2 dbus-x11"
  has Xvfb || missing="$missing xvfb"
  # shellcheck disable=SC2086 # Each word is a package.
  [ -z "$missing" ] || apt_install $missing
  need geckodriver geckodriver --locked geckodriver
}

need_trunk() {
  need trunk trunk --locked trunk
  need wasm-opt binaryen --locked wasm-opt
  version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' Cargo.toml)
  if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
    announce "wasm-bindgen $version into target/tools"
    cargo install --root "$tools" --debug --bin wasm-bindgen --version "$version" wasm-bindgen-cli
    PATH=$tools/bin:$PATH
  fi
}

need_target wasm32-unknown-unknown
need just just --locked just
case ${1:-} in
  test | test-live | storm | fixtures | lint | format | screenshot) need_test_tools ;;
  test-agents) need_test_tools; need tmux tmux; if ! has ip && has apt-get; then apt_install iproute2; fi ;;
  test-browsers) need_test_tools; need_browsers ;;
  bench) need_test_tools; if [ ! -x /usr/bin/time ] && has apt-get; then apt_install time; fi ;;
  fuzz) need cargo-fuzz "" cargo-fuzz ;;
  lint-scripts) need shellcheck shellcheck; need ruff ruff; need actionlint actionlint ;;
  lint-cross) need_linters; need_toolchains x86_64-pc-windows-gnu aarch64-apple-darwin ;;
  test-windows) need_test_tools; need_toolchains x86_64-pc-windows-gnu; need_from_apt wine wine wine64 ;;
  package-page | watch) need_trunk ;;
  package-binary | package-files) (shift; need_packaging "$@") ;;
  package) need_trunk; (shift; need_packaging "$@") ;;
  test-package) need_test_tools; need_trunk; need_packaging; need_from_apt wine wine wine64; need_from_apt unzip unzip ;;
esac
exec just "$@"
