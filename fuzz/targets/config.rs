//! `config.toml`.
#![no_main]

use agentui_base::Invalid;
use agentui_conversation::config::file;
use agentui_conversation::config::settings::{HttpConfig, Kind};

libfuzzer_sys::fuzz_target!(|text: &str| match file::parse(text, "file") {
    Err(Invalid(message)) => {
        let line: usize = message.split(':').nth(1).unwrap().parse().unwrap();
        assert!((1..=text.split('\n').count()).contains(&line), "{message}");
    }
    Ok(config) => {
        for backend in config.backends {
            assert!(!backend.idle_limit.is_zero());
            let commands = match backend.kind {
                Kind::Http(HttpConfig { base_url, .. }) => {
                    assert!(!base_url.cannot_be_a_base() && base_url.password().is_none());
                    continue;
                }
                Kind::Command { command, resume } => [Some(command), resume],
                Kind::Acp { command } => [Some(command), None],
            };
            assert!(commands.iter().flatten().all(|words| !words[0].is_empty() && !words[0].contains("{prompt")));
        }
    }
});
