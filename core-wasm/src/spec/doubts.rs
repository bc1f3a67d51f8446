//! What a spec may hold, but probably holds by mistake.

use super::Spec;
use crate::content::Block;
use crate::read::Problems;

impl Spec {
    pub(super) fn add_doubts(&self, warnings: &mut Problems) {
        for (place, block) in self.content.iter().enumerate() {
            for doubt in self.doubts_about(block) {
                warnings.add(&format!("content[{place}]"), || doubt);
            }
        }
        for (name, text) in [("title", Some(&self.title)), ("description", self.description.as_ref())] {
            if let Some(id) = text.and_then(|text| self.control_named_in(text)) {
                warnings
                    .add(name, || format!("{{{{{id}}}}} is shown as written; only a block with bind: true is filled"));
            }
        }
    }

    /// A file is left alone, since it holds what it holds.
    fn doubts_about(&self, block: &Block) -> Vec<String> {
        let (text, is_bound) = match block {
            Block::Markdown(block) if block.read.is_none() => (&block.value, block.bind),
            Block::Code(block) if block.read.is_none() => (&block.value, block.bind),
            Block::Markdown(_)
            | Block::Code(_)
            | Block::Diff(_)
            | Block::Image(_)
            | Block::Sample(_)
            | Block::Computed(_) => {
                return Vec::new();
            }
        };
        let unbound = self.control_named_in(text).filter(|_| !is_bound).map(|id| {
            format!("{{{{{id}}}}} is shown as written; to fill it from that control, put it in a block with bind: true")
        });
        let unused = (is_bound && self.control_named_in(text).is_none())
            .then(|| "bind is on, but nothing will change; write {{control_id}}, with no spaces".to_owned());
        let escaped = (matches!(block, Block::Markdown(_)) && text.contains("\\n\\n") && !text.contains(['\n', '`']))
            .then(|| "it has \\n written out and no line break, so it is shown as one paragraph".to_owned());
        [unbound, unused, escaped].into_iter().flatten().collect()
    }

    /// The first control that a placeholder in `text` names.
    fn control_named_in(&self, text: &str) -> Option<&str> {
        let mut named = text.split("{{").skip(1).filter_map(|rest| rest.split_once(['}', ':']));
        named.find_map(|(id, _)| self.control(id)).map(|control| control.id.as_str())
    }
}
