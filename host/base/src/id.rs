//! Identifiers that are safe in a URL.

use sha2::{Digest, Sha256};

/// Crockford's base 32, which leaves out the letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// An id of `length` characters, each worth five bits.
pub fn random(length: usize) -> String {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).expect("the system has a random source");
    bytes.into_iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect()
}

pub fn for_question() -> String {
    random(12)
}

/// The name under which the hub keeps these bytes.
pub fn for_blob(bytes: &[u8]) -> String {
    digest(bytes, 20)
}

/// The first `length` bytes of a SHA-256, in hex.
pub fn digest(bytes: &[u8], length: usize) -> String {
    Sha256::digest(bytes)[..length].iter().map(|byte| format!("{byte:02x}")).collect()
}
