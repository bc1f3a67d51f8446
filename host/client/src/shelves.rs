//! An agent's way into the library. It reads the folders and the store itself, and needs no hub.

use std::path::Path;
use std::sync::Mutex;

use agentui_base::sync::lock;
use agentui_core::read::Problems;
use agentui_core::spec::Spec;
use agentui_core::text::{nearest, truncate};
use agentui_library::template::{self, Saved};
use agentui_library::{Catalog, Scope, Shelf};
use agentui_store as store;
use rusqlite::Connection;

use crate::{CallError, Client};

#[derive(Default)]
pub struct Shelves {
    catalog: Catalog,
    db: Mutex<Option<Connection>>,
}

/// These read files, so an async caller runs the plain ones through [`Client::off_thread`].
impl Client {
    pub fn catalog(&self) -> &Catalog {
        &self.shelves.catalog
    }

    pub fn with_store<T>(&self, work: impl FnOnce(&Connection) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let mut db = lock(&self.shelves.db);
        match &*db {
            Some(db) => work(db),
            None => work(db.insert(store::open(self.data())?)),
        }
    }

    /// `argument` names the argument that held the slug.
    pub fn saved_widget(&self, project: &Path, slug: &str, argument: &str) -> Result<(Scope, Saved), CallError> {
        let shelves = Shelf::visible(self.data(), project);
        let Some((shelf, folder)) = template::locate(&shelves, slug) else {
            let slugs: Vec<String> = shelves.iter().flat_map(Shelf::slugs).collect();
            let guess =
                nearest(slug, slugs.iter().map(String::as_str)).map(|slug| format!("did you mean \"{slug}\"? "));
            let message = format!(
                "no saved widget is called {:?}; {}ui_library lists them",
                truncate(slug, 80),
                guess.unwrap_or_default()
            );
            return Err(Problems::one(argument, message).into());
        };
        Ok((shelf.scope(), self.with_store(|db| Saved::read(folder, db))?))
    }

    /// Counts a use of the widget, and has this question's answer become its last values.
    pub async fn note_use(&self, mut saved: Saved, project: &Path, question_id: &str) -> anyhow::Result<()> {
        let (project, id) = (project.to_owned(), question_id.to_owned());
        self.off_thread(move |client| client.with_store(|db| Ok(saved.note_use(db, &project, &id)?))).await
    }

    /// The slug of the saved widget that `spec` nearly repeats.
    pub fn near_copy(&self, project: &Path, spec: &Spec) -> Option<String> {
        let shelves = self.stocked_shelves(project).filter(|_| !spec.controls.is_empty())?;
        self.catalog().near_copy(&shelves, spec)
    }

    /// The slug and name of each of the few widgets most worth naming. Finding them creates and changes nothing.
    pub fn shortlist(&self, project: &Path) -> Vec<(String, String)> {
        let Some(shelves) = self.stocked_shelves(project) else { return Vec::new() };
        let entries = self.catalog().shortlist(&shelves, project, store::open_to_read(self.data()).as_ref());
        entries.into_iter().map(|entry| (entry.slug, entry.indexed.widget.name.clone())).collect()
    }

    fn stocked_shelves(&self, project: &Path) -> Option<[Shelf; 2]> {
        Some(Shelf::visible(self.data(), project)).filter(|shelves| shelves.iter().any(|shelf| shelf.root().is_dir()))
    }
}
