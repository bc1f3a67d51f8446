//! The secret that lets another device in, and lets a page run programs.

use std::io::Write;

use anyhow::Context;
use subtle::ConstantTimeEq;

use crate::data_dir::DataDir;
use crate::id;

/// 130 bits.
const LENGTH: usize = 26;

#[derive(Clone, PartialEq)]
pub struct Token(String);

impl Token {
    /// A file that is missing or too short to be a secret gets a new token.
    pub fn load(data: &DataDir) -> anyhow::Result<Self> {
        let stored = std::fs::read_to_string(data.token()).unwrap_or_default();
        if stored.trim().len() >= LENGTH { Ok(Self(stored.trim().to_owned())) } else { Self::replace(data) }
    }

    pub fn replace(data: &DataDir) -> anyhow::Result<Self> {
        let token = id::random(LENGTH);
        data.create()?;
        // A temporary file is born private, and moving it into place is one step.
        let written = tempfile::NamedTempFile::new_in(data.path()).and_then(|mut file| {
            writeln!(file, "{token}")?;
            Ok(file.persist(data.token())?)
        });
        written.with_context(|| format!("cannot write {}", data.token().display()))?;
        Ok(Self(token))
    }

    pub fn is(&self, offered: &str) -> bool {
        is_same_secret(&self.0, offered)
    }

    pub fn secret(&self) -> &str {
        &self.0
    }

    /// `url`, for a browser that does not have the token yet.
    pub fn link(&self, url: &str) -> String {
        format!("{url}?token={}", self.0)
    }

    /// The value of an `Authorization` header.
    pub fn authorization(&self) -> String {
        format!("Bearer {}", self.0)
    }

    /// Opens one question's frame and images, and nothing else.
    pub fn key_for(&self, question_id: &str) -> String {
        id::digest(format!("{}{question_id}", self.0).as_bytes(), 16)
    }
}

/// Takes the same time wherever the two differ.
pub fn is_same_secret(secret: &str, offered: &str) -> bool {
    secret.as_bytes().ct_eq(offered.as_bytes()).into()
}
