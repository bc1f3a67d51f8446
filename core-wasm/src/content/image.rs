use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::read::Fields;
use crate::spec::{Files, ImageSource, Scope};

/// A picture, copied when the question is made. Give path or dataUri.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    /// The opaque id under which the copy is served.
    #[schemars(skip)]
    pub asset: String,
    /// A PNG, JPEG, GIF, WebP, AVIF, BMP or SVG file. A relative path starts at the project.
    #[serde(skip)]
    #[schemars(!skip)]
    path: Option<String>,
    /// data:image/…
    #[serde(skip)]
    #[schemars(!skip)]
    data_uri: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caption: Option<String>,
}

impl Image {
    pub(super) fn read(fields: &mut Fields, scope: &mut Scope) -> Option<Self> {
        let sources = (fields.optional("path"), fields.optional("dataUri"));
        let (alt, caption) = (fields.text("alt"), fields.text("caption"));
        // Other blocks call it a label.
        let caption = caption.or_else(|| fields.take("label")?.label());
        let (node, copied) = match &sources {
            (Some(node), None) => (node, scope.files.image(ImageSource::Path(&node.string()?))),
            (None, Some(node)) => {
                let uri = node.ensure(node.string()?, |uri| uri.starts_with("data:image/"), "data:image/…")?;
                (node, scope.files.image(ImageSource::DataUri(&uri)))
            }
            _ => return fields.fail("", || "an image needs exactly one of \"path\" and \"dataUri\"".into()),
        };
        let asset = node.outcome(copied)?;
        Some(Self { asset, path: None, data_uri: None, alt, caption })
    }
}

/// Reads an option's `image`, a path or a data URI, and gives the id of its copy.
pub(crate) fn read_for_option(fields: &mut Fields, files: &mut dyn Files) -> Option<String> {
    let node = fields.optional("image")?;
    let written = node.string()?;
    node.outcome(files.image(if written.starts_with("data:image/") {
        ImageSource::DataUri(&written)
    } else {
        ImageSource::Path(&written)
    }))
}
