//! Diffs that real git makes, checked against its own counts.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use agentui_core::content::diff::{self, Git, LineKind, Reading};
use agentui_testkit::claims::text::a_diff_hides_no_change;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::Cancellation;
use crate::files::decode_source;

type Tree = BTreeMap<&'static str, Vec<u8>>;
/// Added and removed lines by path. A binary file has none.
type Counts = BTreeMap<String, (usize, usize)>;

struct Repository(tempfile::TempDir);

impl Repository {
    fn new() -> Self {
        let repository = Self(tempfile::tempdir().unwrap());
        repository.git("init --quiet --initial-branch=main");
        repository
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    /// A failure is left for the assertions to show, since a merge is meant to fail.
    fn git(&self, arguments: &str) -> String {
        let mut command = Command::new("git");
        command.current_dir(self.path()).env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", "/dev/null");
        command.args(["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "protocol.file.allow=always"]);
        decode_source(&command.args(arguments.split_whitespace()).output().unwrap().stdout)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn commit(&self) {
        self.git("add --all");
        self.git("commit --quiet --allow-empty --message=change");
    }

    fn check_out(&self, tree: &Tree) {
        NAMES.iter().for_each(|name| drop(fs::remove_file(self.path().join(name))));
        tree.iter().for_each(|(name, content)| self.write(name, content));
    }

    /// What `git diff --numstat` says.
    fn numstat(&self, arguments: &str) -> Counts {
        let output = self.git(&format!("{arguments} --numstat -z"));
        let (mut counts, mut entries) = (Counts::new(), output.split_terminator('\0'));
        while let Some(entry) = entries.next() {
            let [added, removed, path] = entry.splitn(3, '\t').collect::<Vec<_>>()[..] else { panic!("{entry}") };
            // A rename's old and new path follow as entries of their own.
            let path = if path.is_empty() { entries.nth(1).unwrap() } else { path };
            counts.insert(path.to_owned(), (added.parse().unwrap_or(0), removed.parse().unwrap_or(0)));
        }
        counts
    }

    fn shown(&self, revision: &str, paths: &[&str]) -> Counts {
        let git =
            Git { revision: revision.into(), paths: paths.iter().map(|path| (*path).into()).collect(), cwd: None };
        counted(&super::diff(self.path(), &git, &Cancellation::default()).unwrap())
    }
}

fn counted(text: &str) -> Counts {
    if text.is_empty() {
        return Counts::new();
    }
    a_diff_hides_no_change(text);
    let Reading::Diff { files, doubt: None } = diff::read(text) else { panic!("not read as a diff:\n{text}") };
    let count =
        |file: &diff::File| (file.path().unwrap().into(), (file.count(LineKind::Added), file.count(LineKind::Removed)));
    files.iter().filter(|file| !file.is_message()).map(count).collect()
}

fn counts<const N: usize>(files: [(&str, usize, usize); N]) -> Counts {
    files.into_iter().map(|(path, added, removed)| (path.to_owned(), (added, removed))).collect()
}

const NAMES: [&str; 7] = ["x", "a/x", "b/x", "two words b/x", "café", "tab\there", "say \"hi\""];
#[rustfmt::skip]
const LINES: &[&[u8]] = &[
    b"one\n", b"two\n", b"two\r\n", b"\n", b"-- a/x\n", b"++ b/x\n", b"- \n", b"@@ -1 +1 @@\n", b"diff --git a/x b/x\n", b"caf\xe9\n",
    b"[-a-]{+b+}\n", b"\\ No newline\n", b"\x1b[1m\n", b"end", b"1\n2\n3\n4\n5\n6\n7\n8\n",
];
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "diff.noprefix true", "diff.mnemonicPrefix true", "diff.srcPrefix before/", "diff.context 0", "diff.suppressBlankEmpty true",
    "core.quotePath false", "diff.renames copies", "diff.interHunkContext 9", "diff.relative true",
];
/// These change what `git diff` prints into something else, so only AgentUI's own runs of git get them.
#[rustfmt::skip]
const HOSTILE_SETTINGS: &[&str] = &[
    "color.ui always", "diff.external false", "log.showRoot false", "diff.orderFile missing", "core.bigFileThreshold 1",
    "core.splitIndex true", "core.ignoreStat true", "format.pretty oneline", "status.showUntrackedFiles no",
];

fn any_tree() -> impl Strategy<Value = Tree> {
    let text = prop::collection::vec(select(LINES), 0..8).prop_map(|lines| lines.concat());
    let content = prop_oneof![8 => text, 2 => Just(b"moved\n".repeat(9)), 1 => Just(b"\0binary".to_vec())];
    prop::collection::btree_map(select(&NAMES[..]), content, 0..5)
}

proptest! {
    #![proptest_config(agentui_testkit::seeded(40))]

    #[test]
    fn every_diff_has_the_counts_that_git_gives(
        (before, after) in (any_tree(), any_tree()),
        settings in subsequence(SETTINGS, 0..4),
        hostile in subsequence(HOSTILE_SETTINGS, 0..5),
    ) {
        let repository = Repository::new();
        for tree in [&before, &after] {
            repository.check_out(tree);
            repository.commit();
        }
        let (first, second) = (repository.numstat("show --format= HEAD~"), repository.numstat("diff HEAD~ HEAD"));
        settings.iter().for_each(|setting| drop(repository.git(&format!("config {setting}"))));
        let expected = repository.numstat("diff HEAD~ HEAD");
        for command in ["diff HEAD~ HEAD", "diff --binary HEAD~ HEAD", "show --stat --patch", "format-patch --stdout -1"] {
            if !expected.is_empty() {
                prop_assert_eq!(&counted(&repository.git(command)), &expected, "{}", command);
            }
        }

        hostile.iter().for_each(|setting| drop(repository.git(&format!("config {setting}"))));
        prop_assert_eq!(repository.shown("HEAD~", &[]), first);
        prop_assert_eq!(&repository.shown("HEAD~..HEAD", &[]), &second);
        repository.git("reset --soft HEAD~");
        prop_assert_eq!(&repository.shown("staged", &[]), &second);
        repository.git("reset --mixed");
        prop_assert_eq!(&repository.shown("working", &[]), &second);
    }
}

#[test]
fn a_conflict_shows_every_line_that_is_new_to_either_side() {
    let repository = Repository::new();
    let commit = |content: &str| (repository.write("x", content), repository.commit());
    commit("base\n");
    repository.git("switch --create other");
    commit(&"theirs\n".repeat(20));
    repository.git("switch main");
    commit("ours\n");
    repository.git("merge other");
    assert_eq!(counted(&repository.git("diff")), counts([("x", 24, 0)]));
    assert_eq!(repository.shown("working", &[]), counts([("x", 23, 0)]));
    assert!(repository.shown("staged", &[]).contains_key("x"));
}

#[test]
fn nested_repositories_show_their_own_changes() {
    let (repository, library) = (Repository::new(), Repository::new());
    library.write("lib", "1\n");
    library.commit();
    repository.git(&format!("submodule add {} module", library.path().display()));
    repository.commit();
    repository.git("config diff.ignoreSubmodules all");
    repository.git("init --quiet deep/fresh");
    repository.git(&format!("clone --quiet {} clone", library.path().display()));
    repository.git("-C clone config filter.trap.clean false");
    repository.git("-C clone config filter.trap.required true");
    repository.write("clone/.git/info/attributes", "* filter=trap");
    for name in ["module/lib", "clone/lib", "deep/fresh/a", "deep/fresh/b", "plain"] {
        repository.write(name, "22\n");
    }
    let fresh = [("deep/fresh/a", 1, 0), ("deep/fresh/b", 1, 0)];
    let all = [("clone", 1, 0), ("clone/lib", 1, 1), fresh[0], fresh[1], ("module/lib", 1, 1), ("plain", 1, 0)];
    assert_eq!(repository.shown("working", &[]), counts(all));
    assert_eq!(repository.shown("working", &["plain"]), counts([("plain", 1, 0)]));
    assert_eq!(repository.shown("working", &["deep"]), counts(fresh));
    assert_eq!(repository.shown("working", &["./deep/fresh/b"]), counts([fresh[1]]));
    repository.git("-C module commit --quiet --all --message=change");
    assert_eq!(repository.shown("working", &["module"]), counts([("module", 1, 1)]));
}

#[test]
fn nothing_that_git_was_told_to_overlook_is_hidden() {
    let repository = Repository::new();
    let changed = ["in/assumed", "in/skipped", "in/lock", "out/present"];
    changed.iter().chain(&["out/absent", "in/logo"]).for_each(|name| repository.write(name, "1\n"));
    repository.write(".gitattributes", "lock -diff\nlogo binary\n");
    repository.commit();
    repository.git("sparse-checkout set --sparse-index in");
    repository.git("update-index --assume-unchanged in/assumed");
    repository.git("update-index --skip-worktree in/skipped");
    changed.iter().chain(&["out/new"]).for_each(|name| repository.write(name, "22\n"));
    repository.write("in/logo", "\0\n");
    let index = fs::read(repository.path().join(".git/index")).unwrap();
    let mut expected = counts(changed.map(|name| (name, 1, 1)));
    expected.extend(counts([("out/new", 1, 0), ("in/logo", 0, 0)]));
    assert_eq!(repository.shown("working", &[]), expected);
    assert_eq!(fs::read(repository.path().join(".git/index")).unwrap(), index);
}
