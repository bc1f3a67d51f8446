use agentui_core::content::diff::Git;
use agentui_core::content::source::Provenance;
use agentui_core::read::{self, Problems};
use agentui_core::spec::{Files, ImageSource, ModuleSource, Spec};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

/// Has every data URI, and no image file or checkout.
pub struct NoFiles;

impl Files for NoFiles {
    fn image(&mut self, source: ImageSource) -> Result<String, String> {
        match source {
            ImageSource::DataUri(_) => Ok("asset".to_owned()),
            ImageSource::Path(path) => Err(format!("cannot read {path}")),
        }
    }

    fn module(&mut self, source: ModuleSource) -> Result<(String, Option<Provenance>), String> {
        match source {
            ModuleSource::Text(_) => Ok(("asset".to_owned(), None)),
            ModuleSource::Path(path) => Err(format!("cannot read {path}")),
        }
    }

    /// A "path" is its own text, which spares the tests a folder.
    fn text(&mut self, path: &str) -> Result<(String, Provenance), String> {
        Ok((path.to_owned(), Provenance { from: "file".to_owned(), at: 0 }))
    }

    fn git_diff(&mut self, _: &Git) -> Result<(String, Provenance), String> {
        Err("there is no checkout".to_owned())
    }
}

pub fn try_spec(spec: Value) -> Result<Spec, Problems> {
    read::arguments(json!({ "spec": spec }), |fields| Spec::read(fields.required("spec", "a spec")?, &mut NoFiles))
}

#[track_caller]
pub fn spec(spec: Value) -> Spec {
    try_spec(spec).unwrap()
}

pub fn try_ask(arguments: Value) -> Result<Spec, Problems> {
    read::arguments(arguments, |fields| agentui_core::ask::read(fields, &mut NoFiles))
}

pub fn values(values: Value) -> agentui_core::values::Values {
    serde_json::from_value(values).unwrap()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4520), failure_persistence: None, ..Config::default() }
}
