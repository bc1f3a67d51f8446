//! An MCP client's config, which `install` edits and `uninstall` puts back.
#![no_main]

use agentui_install::config::{Slot, Syntax};
use agentui_install::entry::Shape;
use serde_json::Value;

/// All that the config says, less the entry.
fn the_rest(text: &str, slot: Slot) -> Option<Value> {
    let text = text.trim_start_matches('\u{feff}');
    let mut config: Value = match slot.syntax {
        Syntax::Toml => toml_edit::de::from_str(text).ok()?,
        Syntax::Json | Syntax::Jsonc => {
            jsonc_parser::cst::CstRootNode::parse(text, &Default::default()).ok()?.to_serde_value()?
        }
    };
    let fields = config.as_object_mut()?;
    let mut servers = fields.remove(slot.section).and_then(|servers| servers.as_object().cloned()).unwrap_or_default();
    servers.remove(slot.name);
    fields.insert(slot.section.to_owned(), servers.into());
    Some(config)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    for (syntax, shape) in [(Syntax::Jsonc, Shape::Typed), (Syntax::Toml, Shape::Codex)] {
        let slot = Slot { syntax, section: "servers", name: "agentui" };
        let Ok(entry) = slot.read(text) else { continue };
        let Ok(installed) = slot.write(text, &entry.unwrap_or_default().changes(shape, "/bin/agentui")) else {
            continue;
        };
        assert!(slot.read(&installed).unwrap().unwrap().changes(shape, "/bin/agentui").is_empty(), "{installed}");
        let Ok(removed) = slot.remove(&installed, false) else { continue };
        assert!(slot.read(&removed).unwrap().is_none(), "{removed}");
        if let Some(rest) = the_rest(text, slot) {
            assert_eq!(the_rest(&installed, slot).as_ref(), Some(&rest));
            assert_eq!(the_rest(&removed, slot).as_ref(), Some(&rest));
        }
    }
});
