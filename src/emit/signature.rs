//! The signature that follows a bundle.

use ed25519_dalek::{Signer, SigningKey};
use policy_runtime::layout::Header;
use policy_runtime::{Bundle, LoadError};
use zerocopy::FromBytes;

/// Signs a bundle with an Ed25519 secret key, in place of any signature that it has.
pub fn sign(bundle: &[u8], secret: &[u8; 32]) -> Result<Vec<u8>, LoadError> {
    Bundle::load(bundle)?;
    let (header, _) = Header::ref_from_prefix(bundle).map_err(|_| LoadError::Truncated)?;
    let (body, key) = (&bundle[..header.length.get() as usize], SigningKey::from_bytes(secret));
    Ok([body, key.verifying_key().as_bytes(), &key.sign(body).to_bytes()].concat())
}
