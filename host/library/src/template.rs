//! Opening a saved widget as a new question.

use std::path::{Path, PathBuf};

use agentui_base::asset::Asset;
use agentui_base::clock;
use agentui_core::read::{Node, Report};
use agentui_core::spec::Spec;
use agentui_core::values::{self, Values};
use agentui_evidence::files::LocalFiles;
use agentui_store::widgets::{self, Usage};
use anyhow::Context;
use rusqlite::Connection;

use crate::Shelf;
use crate::widget::{self, Widget};

/// A widget, with its usage as the store has it.
pub struct Saved {
    pub folder: PathBuf,
    pub widget: Widget,
    pub module: Option<String>,
    pub usage: Usage,
}

pub struct Template {
    pub spec: Spec,
    pub assets: Vec<Asset>,
    /// The values that were last answered, as far as they still fit.
    pub values: Values,
}

/// The first shelf that has this slug, and the widget's folder there.
pub fn locate<'s>(shelves: &'s [Shelf], slug: &str) -> Option<(&'s Shelf, PathBuf)> {
    shelves.iter().find_map(|shelf| Some((shelf, shelf.folder(slug).filter(|folder| folder.is_dir())?)))
}

impl Saved {
    pub fn read(folder: PathBuf, db: &Connection) -> anyhow::Result<Self> {
        let mut widget: Widget = Widget::read(&folder)?;
        let usage = widgets::usage(db, &folder)?.unwrap_or_else(|| widget.starting_usage());
        if let Some(values) = widgets::last_values(db, &folder)? {
            widget.last_values = values;
        }
        Ok(Self { module: widget::read_module(&folder)?, folder, widget, usage })
    }

    pub fn template(&self) -> anyhow::Result<Template> {
        let (report, mut files) = (Report::default(), LocalFiles::confined_to(&self.folder));
        let spec = Spec::read(Node::new(self.widget.spec.clone(), "spec".to_owned(), &report), &mut files);
        let spec = report
            .conclude(spec)
            .with_context(|| format!("{} has problems", self.folder.join(widget::FILE).display()))?;
        Ok(Template { values: values::check(&spec, &self.widget.last_values).0, spec, assets: files.assets })
    }

    /// Counts a use, and has that question's answer become the widget's last values.
    pub fn note_use(&mut self, db: &Connection, project: &Path, question_id: &str) -> rusqlite::Result<()> {
        self.usage.uses = self.usage.uses.saturating_add(1);
        note_project(&mut self.usage, project, clock::now());
        self.store_usage(db)?;
        widgets::follow(db, &self.folder, question_id)
    }

    pub fn store_usage(&self, db: &Connection) -> rusqlite::Result<()> {
        widgets::set_usage(db, &self.folder, &self.usage, &self.widget.last_values)
    }
}

pub(crate) fn note_project(usage: &mut Usage, project: &Path, now: i64) {
    let project = project.to_string_lossy().into_owned();
    usage.last_used_at = Some(now);
    if !usage.used_in.contains(&project) {
        usage.used_in.push(project);
    }
}
