//! What goes wrong in a preview, worded so that the agent can repair it.

use serde::{Deserialize, Serialize};

use super::Watchdog;
use crate::text::truncate;

pub const IMPORTS: &str = "A preview can import only three, three/addons/…, agentui and agentui/motion";
pub const THREE_IS_MISSING: &str = "three is missing from this AgentUI, because npm could not fetch it during the \
    build. To get it, install Node.js with npm, then build and install AgentUI again";
/// What a module is called in a stack.
const MODULE_NAME: &str = "preview.mjs";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub message: String,
    pub stack: String,
}

impl Fault {
    pub fn new(message: &str, stack: &str) -> Self {
        Self { message: truncate(message, 1_000), stack: truncate(stack, 4_000) }
    }

    /// A browser's error, with the module's address made readable and the runner's own frames left out.
    /// `place` is its `address:line:column`, which is all that a syntax error has.
    pub fn thrown(message: &str, stack: &str, place: &str, module_url: &str) -> Self {
        let is_runner =
            |line: &str| ["/agentui-shell", "wasm-function", "/frame/main.js"].iter().any(|p| line.contains(p));
        let is_frame = |line: &&str| (line.contains("://") || line.contains("blob:")) && !is_runner(line);
        // Only some browsers begin a stack with the message.
        let mut frames: Vec<&str> = stack.strip_prefix(message).unwrap_or(stack).lines().filter(is_frame).collect();
        let place = format!("    at {place}");
        if frames.is_empty() {
            frames.extend(Some(place.as_str()).filter(is_frame));
        }
        let named =
            |text: &str| if module_url.is_empty() { text.into() } else { text.replace(module_url, MODULE_NAME) };
        frames.insert(0, message);
        Self::new(&named(message), &named(&frames.join("\n")))
    }

    /// An import that found nothing. `unreachable` has the addresses that could not be fetched.
    pub fn failed_import(reason: &str, unreachable: &[String], module_url: &str) -> Self {
        let specifier = |url: &String| match url.split_once("/static/three/examples/jsm/") {
            Some((_, addon)) => format!("three/addons/{addon}"),
            None => url.clone(),
        };
        let message = if unreachable.iter().any(|url| url.ends_with("/three.module.js")) {
            format!("{THREE_IS_MISSING}.")
        } else if unreachable.is_empty() {
            format!("{}. {IMPORTS}.", reason.trim_end_matches('.'))
        } else {
            format!("Cannot import {}. {IMPORTS}.", unreachable.iter().map(specifier).collect::<Vec<_>>().join(", "))
        };
        Self::thrown(&message, "", module_url, module_url)
    }

    pub fn hung() -> Self {
        let seconds = Watchdog::PINGS_UNTIL_HUNG * Watchdog::PING_INTERVAL_MS / 1000;
        Self::new(
            &format!("The preview did not respond for {seconds} seconds and was stopped. It may loop for ever."),
            "",
        )
    }

    pub fn never_loaded(origin: &str) -> Self {
        Self::new(
            &format!("The preview did not load from {origin}. Over SSH or a tunnel, that port must be forwarded too."),
            "",
        )
    }

    /// The app wrote both texts.
    pub fn in_app(message: &str, stack: &str) -> Self {
        let frames = stack.strip_prefix(message).unwrap_or(stack);
        Self::new(&format!("The app threw: {message}"), frames.trim_start_matches('\n'))
    }

    pub fn app_never_loaded(proxy: &str) -> Self {
        let causes = "It may still be compiling, or not be HTML. Over SSH, that port must be forwarded too.";
        Self::new(&format!("The app has not loaded from its proxy at {proxy}. {causes}"), "")
    }

    pub fn app_stopped(origin: &str) -> Self {
        Self::new(&format!("Nothing is listening at {origin} any more. The preview recovers once it runs again."), "")
    }

    pub fn unmatched(selectors: &[String]) -> Self {
        let advice = "Correct it, unless that element appears only later.";
        Self::new(&format!("preview.css: nothing on the page matches {}. {advice}", selectors.join(" or ")), "")
    }

    pub fn unsupported(declarations: &[String]) -> Self {
        let advice = "A placeholder has no unit of its own, so write {{id}}px.";
        Self::new(&format!("preview.css: the browser ignores \"{}\". {advice}", declarations.join("; ")), "")
    }

    /// A throw on every frame often has the value in its message, so the same place also counts as a repeat.
    pub fn is_repeated_by(&self, other: &Self) -> bool {
        self.message == other.message || !self.frames().is_empty() && self.frames() == other.frames()
    }

    /// The stack without the message.
    pub fn frames(&self) -> &str {
        self.stack.strip_prefix(&self.message).unwrap_or(&self.stack).trim_start_matches('\n')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const URL: &str = "blob:http://localhost:4521/7c1e";

    #[test]
    fn a_stack_names_the_module_and_leaves_out_the_runner() {
        let runner = "http://localhost:4521/static/agentui-shell.js:9:1";
        let chromium = format!("Error: no\n    at draw ({URL}:3:9)\n    at {runner}");
        assert_eq!(Fault::thrown("Error: no", &chromium, "", URL).stack, "Error: no\n    at draw (preview.mjs:3:9)");
        let firefox = format!("draw@{URL}:3:9\nrun@{runner}");
        assert_eq!(Fault::thrown("Error: no", &firefox, "", URL).stack, "Error: no\ndraw@preview.mjs:3:9");
        let syntax = Fault::thrown("SyntaxError: no", "SyntaxError: no", &format!("{URL}:2:1"), URL);
        assert_eq!(syntax.frames(), "    at preview.mjs:2:1");
    }

    #[test]
    fn the_same_throw_with_another_value_is_a_repeat() {
        let at = |message: &str, line: u32| Fault::thrown(message, &format!("update@{URL}:{line}:1"), "", URL);
        assert!(at("bad 1", 4).is_repeated_by(&at("bad 2", 4)));
        assert!(!at("bad 1", 4).is_repeated_by(&at("bad 2", 5)));
        assert!(!Fault::new("one", "").is_repeated_by(&Fault::new("two", "")));
    }
}
