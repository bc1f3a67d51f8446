//! The cryptography behind HTTP clients.

/// reqwest builds no client without one, even for plain HTTP.
pub fn install_provider() {
    // Fails only if it is installed already.
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but it builds with only a C compiler")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}
