//! Fetches the pinned three.js with npm, so that previews can import it offline. The build goes on without it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

const MANIFESTS: [&str; 2] = ["package.json", "package-lock.json"];

/// The folders to embed, each with its prefix. There are none if npm could not fetch them.
pub fn folders(root: &Path, target_dir: &Path) -> Vec<(&'static str, PathBuf)> {
    println!("cargo::rustc-check-cfg=cfg(has_three)");
    let folder = target_dir.join("npm");
    // Written last, so a fetch that was cut short is made again.
    let receipt = folder.join("fetched-lock.json");
    if let Err(error) = fetch(&root.join("preview-frame"), &folder, &receipt) {
        println!("cargo::warning=building without three.js, so previews cannot import it: {error:#}");
        println!("cargo::warning=to get it, install Node.js with npm and build again");
        // The receipt is not there, which makes every build try again.
        println!("cargo::rerun-if-changed={}", receipt.display());
        return Vec::new();
    }
    println!("cargo::rustc-cfg=has_three");
    let package = folder.join("node_modules/three");
    vec![("three/build/", package.join("build")), ("three/examples/jsm/", package.join("examples/jsm"))]
}

fn fetch(source: &Path, folder: &Path, receipt: &Path) -> anyhow::Result<()> {
    MANIFESTS.iter().for_each(|name| crate::watch(&source.join(name)));
    let lock = fs::read(source.join("package-lock.json"))?;
    if fs::read(receipt).is_ok_and(|fetched| fetched == lock) {
        return Ok(());
    }
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    for name in MANIFESTS {
        fs::copy(source.join(name), folder.join(name))?;
    }
    let npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", "--fetch-retries=1"])
        .current_dir(folder)
        .output()
        .context("cannot run npm")?;
    let complaint = String::from_utf8_lossy(&npm.stderr);
    ensure!(npm.status.success(), "npm ci failed: {}", complaint.lines().next().unwrap_or_default());
    Ok(fs::write(receipt, lock)?)
}
