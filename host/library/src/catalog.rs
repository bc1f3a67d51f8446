//! What is on the shelves, remembered so that only files that have changed are read again.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use agentui_base::sync::lock;
use agentui_core::spec::Spec;
use agentui_store::widgets::{self, Usage};
use rusqlite::Connection;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Shelf;
use crate::search::{self, Words};
use crate::widget::{self, Widget};

/// As much of a spec as searching and comparing need.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct SpecOutline {
    pub title: String,
    pub controls: Vec<ControlOutline>,
}

#[derive(Debug, Deserialize)]
pub struct ControlOutline {
    pub id: String,
    pub label: Option<String>,
}

#[derive(Debug)]
pub struct IndexedWidget {
    pub widget: Widget<SpecOutline>,
    pub words: Words,
    /// The file's time and length when it was read.
    stamp: Option<(SystemTime, u64)>,
}

#[derive(Debug, Clone)]
pub struct Entry<'s> {
    pub shelf: &'s Shelf,
    pub slug: String,
    pub folder: PathBuf,
    pub indexed: Arc<IndexedWidget>,
    pub usage: Usage,
}

#[derive(Debug, Default)]
pub struct Catalog {
    index: Mutex<Index>,
    stock: Mutex<Stock>,
}

#[derive(Debug, Default)]
struct Index {
    /// By folder, as text, which hashes several times faster than a path.
    widgets: HashMap<OsString, Arc<IndexedWidget>>,
    /// Of all that was added since it was last emptied.
    bytes: usize,
}

impl Index {
    /// Room for about 10,000 ordinary widgets.
    const MOST_BYTES: usize = 16 * 1024 * 1024;

    fn add(&mut self, folder: &Path, indexed: Arc<IndexedWidget>) {
        // The words repeat the widget's own text.
        let bytes = size_of::<IndexedWidget>()
            + 2 * indexed.words.bytes()
            + json!(indexed.widget.last_values).to_string().len();
        if self.bytes + bytes > Self::MOST_BYTES {
            *self = Self::default();
        }
        self.bytes += bytes;
        self.widgets.insert(folder.into(), indexed);
    }
}

/// The widgets that were visible when the shelves' own folders last changed.
#[derive(Debug, Default)]
struct Stock {
    shelves: Vec<(Shelf, Option<SystemTime>)>,
    index: Vec<(String, Arc<IndexedWidget>)>,
}

impl Catalog {
    /// Every widget, and a warning for each that was skipped. Shadowed ones are left in.
    pub fn scan<'s>(&self, shelves: &'s [Shelf], db: &Connection) -> anyhow::Result<(Vec<Entry<'s>>, Vec<String>)> {
        let mut stored = widgets::all(db)?;
        let (mut entries, mut warnings) = (Vec::new(), Vec::new());
        let seeding = db.unchecked_transaction()?;
        for read in self.entries(shelves) {
            match read {
                Ok(mut entry) => {
                    match stored.remove(entry.folder.as_os_str()) {
                        Some(usage) => entry.usage = usage,
                        // The shortlist reads only a few files, and learns of the other pinned widgets from the store.
                        None if entry.usage.is_pinned => {
                            widgets::set_usage(db, &entry.folder, &entry.usage, &entry.indexed.widget.last_values)?;
                        }
                        None => {}
                    }
                    entries.push(entry);
                }
                Err(error) => warnings.push(format!("Skipped a widget: {error:#}")),
            }
        }
        seeding.commit()?;
        Ok((entries, warnings))
    }

    /// The few widgets most worth naming. It reads a bounded number of files, because every launch pays for it.
    pub fn shortlist<'s>(&self, shelves: &'s [Shelf], project: &Path, db: Option<&Connection>) -> Vec<Entry<'s>> {
        const CANDIDATES: usize = 8;
        const NAMED: usize = 5;
        let favourites = db.and_then(|db| widgets::favourites(db, 4 * CANDIDATES as u32).ok()).unwrap_or_default();
        let mut entries = Vec::new();
        for shelf in shelves {
            let mut known: Vec<_> =
                favourites.iter().filter(|(folder, _)| folder.parent() == Some(shelf.root())).collect();
            known.sort_by_key(|(_, usage)| std::cmp::Reverse(favour(usage, shelf, project)));
            let known = known.into_iter().filter_map(|(folder, _)| Some(folder.file_name()?.to_str()?.to_owned()));
            let mut seen = HashSet::new();
            let slugs = known.chain(shelf.slugs()).filter(|slug| seen.insert(slug.clone())).take(CANDIDATES);
            entries.extend(slugs.filter_map(|slug| self.entry(shelf, slug).ok()));
        }
        for entry in &mut entries {
            if let Some(usage) = db.and_then(|db| widgets::usage(db, &entry.folder).ok()?) {
                entry.usage = usage;
            }
        }
        let mut entries = without_shadowed(entries);
        entries.sort_by_cached_key(|entry| entry.rank(project));
        entries.truncate(NAMED);
        entries
    }

    /// The slug of the widget that has most of the same controls, if any does. Every new spec asks this, so it looks
    /// at each file only when a widget has been saved or removed, and otherwise at the one that it is about to name.
    pub fn near_copy(&self, shelves: &[Shelf], spec: &Spec) -> Option<String> {
        let stamp = |shelf: &Shelf| (shelf.clone(), shelf.root().metadata().and_then(|folder| folder.modified()).ok());
        let stamped: Vec<_> = shelves.iter().map(stamp).collect();
        let mut stock = lock(&self.stock);
        if stock.shelves != stamped {
            let entries = without_shadowed(self.entries(shelves).into_iter().flatten().collect());
            let index = entries.into_iter().map(|entry| (entry.slug, entry.indexed)).collect();
            *stock = Stock { shelves: stamped, index };
        }
        let overlap = |indexed: &IndexedWidget| search::overlap(&indexed.widget.spec, spec);
        let (_, slug) = stock.index.iter().filter_map(|(slug, indexed)| Some((overlap(indexed)?, slug))).max()?;
        let current = shelves.iter().find_map(|shelf| self.entry(shelf, slug.clone()).ok())?;
        overlap(&current.indexed).map(|_| current.slug)
    }

    /// Reading a large library is nearly all system calls, which spread well over threads.
    fn entries<'s>(&self, shelves: &'s [Shelf]) -> Vec<anyhow::Result<Entry<'s>>> {
        const FILES_A_THREAD: usize = 250;
        let places: Vec<_> = shelves.iter().flat_map(|shelf| shelf.slugs().map(move |slug| (shelf, slug))).collect();
        let read = |batch: &[(&'s Shelf, String)]| -> Vec<_> {
            batch.iter().map(|(shelf, slug)| self.entry(shelf, slug.clone())).collect()
        };
        let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(4));
        let mut batches = places.chunks(FILES_A_THREAD.max(places.len().div_ceil(threads)));
        let own = batches.next().unwrap_or_default();
        std::thread::scope(|scope| {
            let helpers: Vec<_> = batches.map(|batch| scope.spawn(move || read(batch))).collect();
            read(own)
                .into_iter()
                .chain(helpers.into_iter().flat_map(|helper| helper.join().unwrap_or_default()))
                .collect()
        })
    }

    fn entry<'s>(&self, shelf: &'s Shelf, slug: String) -> anyhow::Result<Entry<'s>> {
        let folder = shelf.root().join(&slug);
        let stamp = folder.join(widget::FILE).metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
        let cache = || lock(&self.index);
        let cached = cache()
            .widgets
            .get(folder.as_os_str())
            .filter(|indexed| stamp.is_some() && indexed.stamp == stamp)
            .cloned();
        let indexed = match cached {
            Some(indexed) => indexed,
            None => {
                let widget = Widget::read(&folder)?;
                let indexed = Arc::new(IndexedWidget { words: Words::of(&slug, &widget), widget, stamp });
                cache().add(&folder, Arc::clone(&indexed));
                indexed
            }
        };
        Ok(Entry { shelf, slug, folder, usage: indexed.widget.starting_usage(), indexed })
    }
}

fn favour(usage: &Usage, shelf: &Shelf, project: &Path) -> (bool, bool, Option<i64>, u32) {
    let belongs_here =
        shelf.project.as_deref() == Some(project) || usage.used_in.iter().any(|used| Path::new(used) == project);
    (usage.is_pinned, belongs_here, usage.last_used_at, usage.uses)
}

/// Keeps the first widget of each slug.
pub fn without_shadowed(mut entries: Vec<Entry>) -> Vec<Entry> {
    let mut slugs = HashSet::with_capacity(entries.len());
    entries.retain(|entry| slugs.insert(entry.slug.clone()));
    entries
}

impl Entry<'_> {
    /// Sorts pinned ones first, then this project's, then the most recently used.
    pub fn rank(&self, project: &Path) -> impl Ord + use<> {
        (std::cmp::Reverse(favour(&self.usage, self.shelf, project)), self.slug.clone())
    }

    pub fn summary(&self) -> Value {
        let widget = &self.indexed.widget;
        let labels = widget.spec.controls.iter().take(8).map(|control| control.label.as_ref().unwrap_or(&control.id));
        json!({
            "slug": self.slug,
            "name": agentui_core::text::truncate(&widget.name, 120),
            "description": agentui_core::text::truncate(&widget.description, 240),
            "tags": widget.tags,
            "scope": self.shelf.scope(),
            "controls": labels.collect::<Vec<_>>(),
            "hasPreview": widget.has_preview,
            "pinned": self.usage.is_pinned,
            "uses": self.usage.uses,
        })
    }
}
