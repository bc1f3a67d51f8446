//! A question that has been read and checked, and not yet asked.

use std::hash::{DefaultHasher, Hash, Hasher};

use agentui_base::asset::Asset;
use agentui_base::runtime::off_thread;
use agentui_core::question::{Definition, Origin, Sequel};
use agentui_core::read::{Node, Problems, Report};
use agentui_core::spec::{Files, Spec};
use agentui_core::values::Values;
use agentui_evidence::files::LocalFiles;
use agentui_evidence::{CancelOnDrop, Cancellation};
use serde_json::Value;

use crate::Caller;

#[derive(Debug)]
pub struct Prepared {
    pub definition: Definition,
    /// Where the controls start, if not at their defaults.
    pub values: Values,
    pub assets: Vec<Asset>,
    /// Present if it is the next round of an earlier question.
    pub sequel: Option<Sequel>,
}

impl Prepared {
    pub fn new(origin: Origin, spec: Spec, assets: Vec<Asset>) -> Self {
        Self {
            definition: Definition { origin, spec, module: None, needs_token: false },
            values: Values::new(),
            assets,
            sequel: None,
        }
    }

    /// Differs if anything that the person would be shown does, but not if the same files were only read at another
    /// time. It reads every text, which can be slow.
    pub fn content_digest(&self) -> u64 {
        let mut shown = serde_json::json!(self.definition);
        for block in shown["spec"]["content"].as_array_mut().into_iter().flatten() {
            block["read"]["at"].take();
        }
        let mut hasher = DefaultHasher::new();
        shown.hash(&mut hasher);
        hasher.finish()
    }

    /// Reads a spec as the manual describes it, with the files that it names.
    pub async fn of_spec(caller: &Caller, written: Value) -> Result<Self, Problems> {
        let read = |files: &mut dyn Files| {
            agentui_core::limits::check_call(&written).map_err(|message| Problems::one("spec", message))?;
            let report = Report::default();
            let spec = Spec::read(Node::new(written, "spec".to_owned(), &report), files);
            report.conclude(spec)
        };
        let (spec, assets) = caller.read(read).await?;
        Ok(Self::new(Origin::Create, spec, assets))
    }
}

impl Caller {
    /// Runs `reader` with this caller's files, on another thread, and gives the images and modules that it took.
    /// Dropping the future kills any git that is running for it.
    pub async fn read<T: Send + 'static>(
        &self,
        reader: impl FnOnce(&mut dyn Files) -> Result<T, Problems> + Send + 'static,
    ) -> Result<(T, Vec<Asset>), Problems> {
        let (caller, cancellation) = (self.clone(), Cancellation::default());
        let _cancel = CancelOnDrop(cancellation.clone());
        off_thread(move || {
            let mut files = match caller.can_read_files {
                true => LocalFiles::anywhere(&caller.project, cancellation),
                false => LocalFiles::nowhere(),
            };
            Ok((reader(&mut files)?, files.assets))
        })
        .await
    }
}
