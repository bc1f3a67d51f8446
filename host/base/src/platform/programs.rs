//! Finding other programs, and giving them arguments that no shell reads.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The name under which a variable is looked up. Windows ignores case, and spells one of them `Path`.
pub fn variable_name(name: &OsStr) -> OsString {
    if cfg!(windows) { name.to_ascii_uppercase() } else { name.to_owned() }
}

/// The file that a shell with this `PATH` would run from `folder`.
pub fn find(program: &str, path: Option<&OsStr>, folder: &Path) -> Option<PathBuf> {
    which::which_in(program, path, folder).ok()
}

/// Why the system would refuse these words as too long, if it would.
pub fn length_objection(words: &[String]) -> Option<&'static str> {
    if cfg!(windows) {
        // Each word may gain two quotes and a space, and each quote or backslash in it an escape.
        let length = |word: &String| word.encode_utf16().count() + word.matches(['"', '\\']).count() + 3;
        // Room is left for the folders that are put before the program's name.
        (words.iter().map(length).sum::<usize>() > 32_000).then_some("over 32,000 characters")
    } else {
        words.iter().any(|word| word.len() >= 128 << 10).then_some("128 KiB or more")
    }
}

/// Runs `words`, which are never empty, with this process's own `PATH` and folder.
pub fn command(words: &[String]) -> io::Result<Command> {
    let words = resolve(words, std::env::var_os("PATH").as_deref(), Path::new("."))?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    Ok(command)
}

/// The words to hand to the system, for a command that a person would type as `words`.
///
/// On Windows a program from npm is a batch file, whose arguments cmd.exe would read as commands. So the program
/// behind it is run instead, and any other batch file gets only arguments that are safe.
pub fn resolve(words: &[String], path: Option<&OsStr>, folder: &Path) -> io::Result<Vec<OsString>> {
    let Some((name, arguments)) = words.split_first().filter(|_| cfg!(windows)) else {
        return Ok(words.iter().map(Into::into).collect());
    };
    let locate = |name: &str| {
        find(name, path, folder)
            .ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, format!("{name} is not on PATH")))
    };
    let program = locate(name)?;
    let is_batch_file = has_extension(&program, &["cmd", "bat"]);
    let script = is_batch_file.then(|| std::fs::read_to_string(&program).ok()).flatten();
    let start = match script.as_deref().and_then(shim_target).map(|target| program.with_file_name(target)) {
        Some(target) if has_extension(&target, &["exe"]) => vec![target],
        Some(target) => {
            let own_node = program.with_file_name("node.exe");
            vec![if own_node.is_file() { own_node } else { locate("node.exe")? }, target]
        }
        None if is_batch_file && !arguments.iter().all(|argument| is_plain_to_cmd(argument)) => {
            return Err(io::Error::other(
                "it is a batch file, and cmd.exe would read part of an argument as a command; \
                 name the program that it runs, or pass the text in a file",
            ));
        }
        None => vec![program],
    };
    Ok(start.into_iter().map(Into::into).chain(arguments.iter().map(Into::into)).collect())
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

fn is_plain_to_cmd(argument: &str) -> bool {
    !argument.contains(|c: char| c.is_control() || "\"%!^&|<>()".contains(c))
}

/// The program or Node script that a shim of npm, pnpm or Yarn runs, relative to the shim's folder.
fn shim_target(script: &str) -> Option<&str> {
    let call = script.lines().filter_map(|line| line.trim_end().strip_suffix("%*")).next_back()?;
    let (runner, target) = call.trim_end().strip_suffix('"')?.rsplit_once('"')?;
    let target = target.strip_prefix("%dp0%\\").or_else(|| target.strip_prefix("%~dp0\\"))?;
    let runner = runner.rsplit('&').next()?.trim().trim_start_matches('@');
    let is_known = match runner {
        "" => has_extension(Path::new(target), &["exe"]),
        "\"%_prog%\"" => script.contains("\"_prog=node\""),
        _ => runner == "node",
    };
    is_known.then_some(target)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_npm(interpreter: &str, options: &str) -> String {
        format!("SET \"_prog={interpreter}\"\r\ntitle %COMSPEC% & \"%_prog%\" {options} \"%dp0%\\lib\\cli\" %*\r\n")
    }

    #[test]
    fn a_shim_gives_the_program_behind_it() {
        assert_eq!(shim_target(&by_npm("node", "")), Some("lib\\cli"));
        assert_eq!(shim_target("\"%dp0%\\bin\\a b.exe\"   %*\r\n"), Some("bin\\a b.exe"));
        assert_eq!(shim_target(") ELSE (\n  node  \"%~dp0\\..\\cli.js\" %*\n)\n"), Some("..\\cli.js"));
    }

    #[test]
    fn a_batch_file_that_does_more_is_not_taken_for_a_shim() {
        for script in [&by_npm("python", ""), &by_npm("node", "--flag"), "\"%dp0%\\other.cmd\" %*", "echo %*", ""] {
            assert_eq!(shim_target(script), None, "{script}");
        }
    }
}
