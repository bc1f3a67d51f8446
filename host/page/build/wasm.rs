//! Compiles the browser crates with a nested cargo, and generates their JavaScript bindings.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, ensure};

pub const BUNDLE: &str = "agentui-shell";
const TARGET: &str = "wasm32-unknown-unknown";

/// Returns the folder that holds the bundle's `.js` and `.wasm`.
pub fn build(root: &Path, target_dir: &Path) -> anyhow::Result<PathBuf> {
    for name in ["core-wasm", "preview-frame", "shell-leptos"] {
        crate::watch(&root.join(name).join("src"));
        crate::watch(&root.join(name).join("Cargo.toml"));
    }
    crate::watch(&root.join("Cargo.lock"));
    require_target()?;

    compile(root, target_dir)?;

    let compiled = target_dir.join(TARGET).join("wasm/agentui_shell.wasm");
    let bindings = target_dir.join("bindings");
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    if modified(&bindings.join(format!("{BUNDLE}.js"))) < modified(&compiled) {
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(&compiled)
            .out_name(BUNDLE)
            .web(true)?
            // The declarations are for `tsc`, and are not embedded.
            .typescript(true)
            .omit_default_module_path(false)
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate(&bindings)?;
    }
    Ok(bindings)
}

fn require_target() -> anyhow::Result<()> {
    let rustc = Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", TARGET]).output()?;
    let is_installed = Path::new(String::from_utf8(rustc.stdout)?.trim()).is_dir();
    ensure!(is_installed, "the page is built for WebAssembly. Install the target:\n\n    rustup target add {TARGET}\n");
    Ok(())
}

fn compile(root: &Path, target_dir: &Path) -> anyhow::Result<()> {
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.current_dir(root).args(["build", "--package", BUNDLE, "--target", TARGET, "--profile", "wasm"]);
    // Sharing the outer build's folders would wait for ever on its lock.
    cargo.env("CARGO_TARGET_DIR", target_dir).env("CARGO_BUILD_BUILD_DIR", target_dir);
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        let outer_only =
            ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "CARGO_FEATURE_", "CARGO_CFG_"];
        if outer_only.iter().any(|prefix| text.starts_with(prefix)) {
            cargo.env_remove(&name);
        }
    }
    ensure!(cargo.status().context("cannot run cargo for the page")?.success(), "the page did not compile");
    Ok(())
}
