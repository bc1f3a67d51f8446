//! What an agent may say about the preview. `plan` turns it into panels.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Scope;
use crate::content::bind;
use crate::limits;
use crate::plan::Panel;
use crate::preview::app::Target;
use crate::preview::app::css::Sheet;
use crate::read::{Fields, Node, one_of};
use crate::values::Values;
use crate::vocab::View;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Preview {
    /// Draw the built-in views. False leaves only an authored module.
    pub auto: bool,
    /// In pixels, from 120 to 1200.
    pub height: u16,
    pub position: Position,
    /// Replaces the views that would be inferred from the controls.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub views: Option<Vec<Panel>>,
    /// Any JSON, handed to an authored module.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
    /// The person's own running app, such as http://localhost:5173/pricing. It takes the place of the views.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// In place of url: a self-contained HTML file, as a mock-up. It has no network.
    // As it was written. `asset` is the id of its copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub asset: Option<String>,
    /// Rules for the app or the mock-up, which win over its own. {{control_id}} follows a control, live.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub css: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Position {
    Right,
    Top,
}

impl Default for Preview {
    fn default() -> Self {
        let (url, path, asset, css) = Default::default();
        Self { auto: true, height: 400, position: Position::Right, views: None, data: None, url, path, asset, css }
    }
}

impl Preview {
    pub(crate) fn read(node: Option<Node>, scope: &mut Scope) -> Option<Self> {
        let usual = Self::default();
        let Some(node) = node else { return Some(usual) };
        let mut fields = node.object()?;
        let positions = [("right", Position::Right), ("top", Position::Top)];
        let mut preview = Self {
            auto: fields.flag("auto", usual.auto),
            height: fields
                .optional("height")
                .and_then(|node| node.whole(120..=1200))
                .map_or(usual.height, |px| px as u16),
            position: fields.optional("position").and_then(|node| node.choice(&positions)).unwrap_or(usual.position),
            views: fields
                .optional("views")
                .and_then(|node| node.each(0..=limits::BLOCKS, "views", |view| read_panel(view, scope))),
            data: fields.optional("data").and_then(|node| node.unquote(Value::is_object)).map(|node| node.value),
            ..usual
        };
        preview.read_app(&mut fields, scope);
        fields.finish();
        Some(preview)
    }

    fn read_app(&mut self, fields: &mut Fields, scope: &mut Scope) {
        let is_given = |node: &Node| node.value.as_str().is_none_or(|text| !text.trim().is_empty());
        let [url, path, css] = ["url", "path", "css"].map(|key| fields.optional(key).filter(is_given));
        match (&url, &path, &css) {
            (Some(_), Some(path), _) => path.fail(|| "give url or path, and not both".into()),
            (None, None, Some(css)) => css.fail(|| "there is nothing to apply it to; give url or path too".into()),
            (None, None, None) => None,
            _ if self.views.as_ref().is_some_and(|views| !views.is_empty()) => {
                fields.fail("views", || "the app takes the place of the views; leave these out".into())
            }
            _ => Some(()),
        };
        self.url = url.and_then(|node| node.outcome(Target::parse(&node.string()?))).map(|target| target.url());
        if let Some((node, path)) = path.as_ref().and_then(|node| Some((node, node.string()?))) {
            (self.asset, self.path) = (node.outcome(scope.files.mock_up(&path)), Some(path));
        }
        self.css = css.and_then(|node| read_css(&node, scope));
    }

    /// Whether it shows a running app or a mock-up.
    pub fn is_app(&self) -> bool {
        self.url.is_some() || self.asset.is_some()
    }

    /// The running app that it shows.
    pub fn target(&self) -> Option<Target> {
        Target::parse(self.url.as_deref()?).ok()
    }
}

fn read_css(node: &Node, scope: &Scope) -> Option<String> {
    let (css, limit) = (node.string()?, limits::PREVIEW_CSS_BYTES);
    if css.len() > limit {
        return node.fail(|| format!("found {} bytes; the limit is {limit}", css.len()));
    }
    bind::check_all(&css, node, scope);
    // Any value will do, since none can change the sheet's shape.
    let values: Values = bind::ids(&css).map(|id| (id.to_owned(), 0.into())).collect();
    let sheet = Sheet::fill(&css, &values);
    match sheet.flaw {
        _ if sheet.text.contains("{{") => node.fail(|| "write a placeholder as {{control_id}}, with no spaces".into()),
        Some(flaw) => node.fail(|| flaw.to_owned()),
        None => Some(css),
    }
}

fn read_panel(node: Node, scope: &Scope) -> Option<Panel> {
    let mut fields = node.object()?;
    let views = View::ALL.map(|view| (view.name(), view));
    let view = fields.required("view", &one_of(views.map(|(name, _)| name))).and_then(|node| node.choice(&views));
    let least = view.map_or(1, View::least_controls);
    let controls = fields.required("controls", "the ids of the controls that it draws").and_then(|node| {
        node.each(least..=limits::CONTROLS, "control ids", |node| {
            let control = scope.control(&node.string()?, &node)?;
            let view = view?;
            if view.accepts(&control.kind) {
                return Some(control.id.clone());
            }
            let (id, kind, accepted) = (&control.id, control.kind.name(), view.accepted_types().join(", "));
            node.fail(|| format!("\"{id}\" is a {kind}; the {} view accepts {accepted}", view.name()))
        })
    });
    let title = fields.text("title");
    fields.finish();
    let view = view?;
    Some(Panel { view, controls: controls?, title: title.unwrap_or_else(|| view.title().to_owned()) })
}
