//! Compresses the web files and writes the table through which the host includes them.

use std::fmt::Write as _;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write as _;
use std::path::{Path, PathBuf};

use anyhow::Context;
use flate2::Compression;
use flate2::write::GzEncoder;

/// `folders` pairs each folder with the prefix under which its files are served.
pub fn write_table(folders: &[(&str, PathBuf)], out: &Path) -> anyhow::Result<()> {
    let mut files = Vec::new();
    for (prefix, folder) in folders {
        collect(prefix, folder, &mut files)?;
    }
    files.sort();

    let (mut rows, mut version) = (String::new(), DefaultHasher::new());
    for (name, path) in files {
        let bytes = if name.ends_with(".css") { with_imports(&path)?.into_bytes() } else { fs::read(path)? };
        let mut content = DefaultHasher::new();
        bytes.hash(&mut content);
        (&name, content.finish()).hash(&mut version);
        // Named by content, so an unchanged file is compressed once.
        let compressed = out.join(format!("{:016x}.gz", content.finish()));
        if !compressed.exists() {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
            encoder.write_all(&bytes)?;
            let partial = compressed.with_extension("part");
            fs::write(&partial, encoder.finish()?)?;
            fs::rename(partial, &compressed)?;
        }
        writeln!(rows, "({name:?}, include_bytes!({compressed:?})),")?;
    }
    let version = version.finish();
    let table = format!("Page {{ version: \"{version:016x}\", files: &[\n{rows}], has_three: cfg!(has_three) }}\n");
    Ok(fs::write(out.join("web_files.rs"), table)?)
}

/// A stylesheet, with the text of each file that it imports in the place of the import.
fn with_imports(path: &Path) -> anyhow::Result<String> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let expand = |line: &str| match line.strip_prefix("@import \"").and_then(|rest| rest.strip_suffix("\";")) {
        Some(imported) => with_imports(&path.with_file_name(imported)),
        None => Ok(format!("{line}\n")),
    };
    text.lines().map(expand).collect()
}

fn collect(prefix: &str, folder: &Path, files: &mut Vec<(String, PathBuf)>) -> anyhow::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            collect(&format!("{name}/"), &entry.path(), files)?;
        } else if !name.ends_with(".d.ts") {
            files.push((name, entry.path()));
        }
    }
    Ok(())
}
