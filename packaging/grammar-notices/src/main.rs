use std::io::{self, Write};

fn main() -> io::Result<()> {
    let mut out = io::stdout().lock();
    for licence in two_face::acknowledgement::listing().for_syntaxes() {
        writeln!(out, "{}\n\n{}\n", licence.rel_path.display(), licence.text.trim())?;
    }
    Ok(())
}
