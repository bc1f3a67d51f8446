//! Builds the page and embeds it, so that `cargo install` needs nothing but the wasm target.
#![allow(clippy::print_stdout, reason = "this is how a build script talks to cargo")]

mod embed;
mod three;
mod wasm;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Context;

fn main() -> anyhow::Result<()> {
    let manifest = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root = manifest.ancestors().nth(2).context("this crate is not inside its workspace")?;
    let out = PathBuf::from(env::var("OUT_DIR")?);

    println!("cargo::rerun-if-env-changed=AGENT_UI_WEB_DIR");
    // One folder for check, test and release builds, or Leptos would compile three times.
    let shared = target_dir(&out, &env::var("TARGET")?).join("web");
    let mut folders = match env::var_os("AGENT_UI_WEB_DIR").filter(|dir| !dir.is_empty()) {
        Some(prebuilt) => {
            let prebuilt = root.join(prebuilt);
            let wasm = prebuilt.join(format!("{}_bg.wasm", wasm::BUNDLE));
            fs::metadata(&wasm).with_context(|| format!("AGENT_UI_WEB_DIR has no {}", wasm.display()))?;
            watch(&prebuilt);
            vec![("", prebuilt)]
        }
        None => {
            let statics = [("shell/", root.join("shell-leptos/web")), ("frame/", root.join("preview-frame/web"))];
            statics.iter().for_each(|(_, folder)| watch(folder));
            [("", wasm::build(root, &shared)?)].into_iter().chain(statics).collect()
        }
    };
    folders.extend(three::folders(root, &shared));
    embed::write_table(&folders, &out)
}

/// `out` lies under `<target>/<profile>/build`, with the platform's name before the profile if one was asked for.
/// Cargo's own tag file is no guide: it is missing if `./x` made the folder.
fn target_dir<'a>(out: &'a Path, platform: &str) -> &'a Path {
    let mut above = out.ancestors().skip_while(|folder| !folder.ends_with("build")).skip(2);
    above.find(|folder| !folder.ends_with(platform)).unwrap_or(out)
}

/// Cargo reruns the script for ever if it is told to watch a path that is not there.
fn watch(path: &Path) {
    if path.exists() {
        println!("cargo::rerun-if-changed={}", path.display());
    }
}
