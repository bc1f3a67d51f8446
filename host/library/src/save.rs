//! Writing a widget. Its folder is made beside its place and moved in whole.

use std::fs;
use std::path::{Path, PathBuf};

use agentui_base::asset::Asset;
use agentui_base::clock;
use agentui_base::data_dir::DataDir;
use agentui_core::spec::Spec;
use agentui_core::text::ascii_slug;
use agentui_core::values::Values;
use agentui_evidence::files::MOCK_UP_TYPE;
use agentui_store::{assets, blobs, questions, widgets};
use anyhow::Context;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::Shelf;
use crate::widget::{self, Widget};

/// What a widget is called, and found by.
#[derive(Debug)]
pub struct Label {
    pub slug: String,
    pub name: String,
    pub description: Option<String>,
    pub tags: Option<Vec<String>>,
    pub triggers: Option<Vec<String>>,
}

#[derive(Debug)]
pub struct Contents {
    pub spec: Spec,
    pub module: Option<String>,
    pub assets: Vec<Asset>,
    /// The values that were answered, if any were.
    pub answered: Option<Values>,
}

impl Contents {
    pub fn of_question(db: &Connection, data: &DataDir, id: &str) -> anyhow::Result<Option<Self>> {
        let is_hooks = agentui_store::hook_cards::hook(db, id)?.is_some();
        let Some(question) = questions::load(db, id)?.filter(|_| !is_hooks) else { return Ok(None) };
        let (mut spec, module) = (question.spec().clone(), question.definition.module.clone());
        blobs::restore_texts(data, &mut spec)?;
        let assets = assets::all(db, id)?.into_iter().map(|asset| asset.read(data)).collect::<Result<_, _>>()?;
        let answered = question.output().map(|output| output.values);
        Ok(Some(Self { spec, module, assets, answered }))
    }
}

/// A slug from a name. It is empty if the name has no Latin letter or digit.
pub fn slug_for(name: &str) -> String {
    let slug = ascii_slug(name, "-");
    slug[..slug.len().min(60)].trim_end_matches('-').to_owned()
}

/// Replacing a widget keeps its usage, and whatever of its label is not given again.
pub fn save(
    shelf: &Shelf,
    label: Label,
    contents: &Contents,
    db: &Connection,
    project: &Path,
) -> anyhow::Result<PathBuf> {
    let folder = shelf.folder(&label.slug).context("that is not a slug")?;
    let earlier = Widget::<Value>::read(&folder).ok();
    let mut usage = match &earlier {
        Some(earlier) => widgets::usage(db, &folder)?.unwrap_or_else(|| earlier.starting_usage()),
        None => widgets::Usage::default(),
    };
    let kept_values = earlier
        .as_ref()
        .map(|earlier| anyhow::Ok(widgets::last_values(db, &folder)?.unwrap_or(earlier.last_values.clone())));
    let last_values = contents.answered.clone().or(kept_values.transpose()?).unwrap_or_default();
    let now = clock::now();
    let kept = earlier.as_ref();
    let widget = Widget {
        schema_version: widget::VERSION,
        slug: label.slug,
        name: label.name,
        description: label.description.or(kept.map(|kept| kept.description.clone())).unwrap_or_default(),
        tags: label.tags.or(kept.map(|kept| kept.tags.clone())).unwrap_or_default(),
        triggers: label.triggers.or(kept.map(|kept| kept.triggers.clone())).unwrap_or_default(),
        spec: json!(contents.spec),
        has_preview: contents.module.is_some(),
        last_values: last_values.clone(),
        uses: 0,
        last_used_at: Value::Null,
        used_in_projects: Vec::new(),
        pinned: kept.is_some_and(|kept| kept.pinned),
        created_at: kept.map(|kept| kept.created_at.clone()).filter(|time| !time.is_null()).unwrap_or(now.into()),
        updated_at: now.into(),
    };
    write(shelf.root(), &folder, widget, contents).with_context(|| format!("cannot write {}", folder.display()))?;

    super::template::note_project(&mut usage, project, now);
    widgets::forget(db, &folder)?;
    widgets::set_usage(db, &folder, &usage, &last_values)?;
    Ok(folder)
}

fn write(root: &Path, folder: &Path, mut widget: Widget, contents: &Contents) -> anyhow::Result<()> {
    fs::create_dir_all(root)?;
    // Its name starts with a dot, so it is no slug and nothing lists it.
    let workshop = tempfile::tempdir_in(root)?;
    let (new, old) = (workshop.path().join("new"), workshop.path().join("old"));
    fs::create_dir(&new)?;
    make_self_contained(&mut widget.spec, &contents.assets, &new)?;
    if let Some(module) = &contents.module {
        fs::write(new.join(widget::MODULE_FILE), module)?;
    }
    fs::write(new.join(widget::FILE), serde_json::to_string_pretty(&widget)? + "\n")?;

    let replaces = folder.symlink_metadata().is_ok();
    if replaces {
        fs::rename(folder, &old)?;
    }
    Ok(fs::rename(&new, folder).inspect_err(|_| drop(replaces.then(|| fs::rename(&old, folder))))?)
}

/// Writes the spec's images and modules into `folder` and names them by path. Text that came from a file stays as it was read.
fn make_self_contained(spec: &mut Value, assets: &[Asset], folder: &Path) -> anyhow::Result<()> {
    let write_asset = |id: Value| {
        let (place, asset) = assets
            .iter()
            .enumerate()
            .find(|(_, asset)| id == asset.id)
            .context("one of its images or modules has been deleted")?;
        let name = match asset.media_type.strip_prefix("image/") {
            Some(format) => format!("image-{place}.{}", format.trim_end_matches("+xml")),
            None if asset.media_type == MOCK_UP_TYPE => "mock-up.html".to_owned(),
            None => format!("module-{place}.wasm"),
        };
        fs::write(folder.join(&name), &asset.bytes)?;
        anyhow::Ok(Value::from(name))
    };
    fn items<'v>(parent: &'v mut Value, key: &str) -> impl Iterator<Item = &'v mut Value> + use<'v> {
        parent.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
    }
    for block in items(spec, "content").filter_map(Value::as_object_mut) {
        block.retain(|key, _| !["read", "params", "warnings", "context"].contains(&key.as_str()));
        for id in block.get_mut("images").and_then(Value::as_object_mut).into_iter().flat_map(|ids| ids.values_mut()) {
            *id = write_asset(id.take())?;
        }
        if let Some(id) = block.shift_remove("asset") {
            block.insert("path".to_owned(), write_asset(id)?);
        }
    }
    if let Some(id) = spec["preview"].as_object_mut().and_then(|preview| preview.shift_remove("asset")) {
        spec["preview"]["path"] = write_asset(id)?;
    }
    let name_image = |option: &mut Value| {
        option.get_mut("image").map_or(Ok(()), |image| write_asset(image.take()).map(|name| *image = name))
    };
    items(spec, "actions").try_for_each(name_image)?;
    items(spec, "controls").flat_map(|control| items(control, "options")).try_for_each(name_image)
}
