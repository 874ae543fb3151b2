//! A compiled policy: checked once on load, then read where it lies.

mod error;
mod info;
mod known;
mod meaning;
mod settings;
mod tables;
mod unpack;
mod validate;

use alloc::sync::Arc;
use alloc::vec::Vec;

use ed25519_dalek::{Signature, VerifyingKey};
pub use error::LoadError;
pub use info::{RuleInfo, SetInfo};
pub use settings::ValueInfo;
use spin::mutex::SpinMutex;
pub(crate) use tables::Tables;
use zerocopy::FromBytes;

use crate::layout::{
    CHECKED_FROM, FORMAT_VERSION, Header, MAGIC, Meta, Op, SECTIONS, Section, SectionEntry, Slice, Upgrade,
};
use crate::machine::Steps;

/// A signed bundle ends with the signer's public key and the signature.
const TRAILER: usize = 32 + 64;

/// A compiled policy. Cloning it copies nothing.
#[derive(Clone)]
pub struct Bundle(Arc<Loaded>);

self_cell::self_cell!(
    /// The views are made once, since that takes longer than most questions.
    struct Loaded {
        owner: Parts,
        #[covariant]
        dependent: Tables,
    }
);

struct Parts {
    bytes: Arc<[u8]>,
    header: Header,
    meta: Meta,
    sections: [Slice; SECTIONS.len()],
    /// The operations with their upgrades put in, if the bundle has any.
    upgraded: Option<Vec<Op>>,
    /// The patterns' tables, if the bundle has them packed.
    unpacked: Option<Vec<u8>>,
    steps: Derived<Steps>,
    meanings: Derived<Vec<(u64, u64)>>,
}

/// What is derived is either absent or whole.
impl core::panic::RefUnwindSafe for Parts {}

/// Worked out for the first guard that needs it, and shared by all.
#[derive(Default)]
struct Derived<T>(SpinMutex<Option<Arc<T>>>);

impl<T> Derived<T> {
    fn get_or(&self, derive: impl FnOnce() -> T) -> Arc<T> {
        // The lock spins, so it is not held during the work.
        let known = self.0.lock().clone();
        known.unwrap_or_else(|| {
            let derived = Arc::new(derive());
            self.0.lock().insert(derived).clone()
        })
    }
}

impl Bundle {
    /// Checks a bundle, in time linear in its size. A signature is not looked at.
    pub fn load(bytes: impl Into<Arc<[u8]>>) -> Result<Self, LoadError> {
        let bytes = bytes.into();
        let (header, body, _) = split(&bytes)?;
        let directory = body.get(size_of::<Header>()..).unwrap_or_default();
        let (entries, _) = <[SectionEntry]>::ref_from_prefix_with_elems(directory, header.sections.get().into())
            .map_err(|_| LoadError::Malformed("directory"))?;
        let mut sections = [Slice::default(); SECTIONS.len()];
        for entry in entries {
            entry.bytes.of(body).ok_or(LoadError::Malformed("directory"))?;
            match SECTIONS.iter().zip(&mut sections).find(|(tag, _)| **tag == entry.tag) {
                Some((_, section)) => *section = entry.bytes,
                None if entry.tag.first().is_some_and(u8::is_ascii_uppercase) => {
                    return Err(LoadError::UnknownSection(entry.tag));
                }
                None => {}
            }
        }
        let section = |section: Section| sections.get(section as usize).and_then(|it| it.of(body)).unwrap_or_default();
        let (meta, _) = Meta::read_from_prefix(section(Section::Meta)).map_err(|_| LoadError::Malformed("META"))?;
        let upgraded = upgraded(section(Section::Code), section(Section::Upgrades));
        let unpacked = match section(Section::Rows) {
            [] => None,
            packed => Some(unpack::unpack(packed).ok_or(LoadError::Malformed("ROWS"))?),
        };
        let (steps, meanings) = Default::default();
        let parts = Parts { bytes, header, meta, sections, upgraded, unpacked, steps, meanings };
        let bundle = Self(Arc::new(Loaded::new(parts, |parts| parts.tables())));
        known::require_known(bundle.tables())?;
        validate::validate(&bundle).map_err(LoadError::Malformed)?;
        Ok(bundle)
    }

    /// Loads a bundle that one of `keys` signed, whose serial is at least `min_serial`, and that has not
    /// expired at `now`. The keys are Ed25519 public keys.
    pub fn load_verified(
        bytes: impl Into<Arc<[u8]>>,
        keys: &[[u8; 32]],
        min_serial: u64,
        now: i64,
    ) -> Result<Self, LoadError> {
        let bytes = bytes.into();
        let (_, body, trailer) = split(&bytes)?;
        let (key, signature) = trailer.split_first_chunk::<32>().ok_or(LoadError::Unsigned)?;
        let signature = Signature::from_slice(signature).map_err(|_| LoadError::BadSignature)?;
        VerifyingKey::from_bytes(key)
            .and_then(|key| key.verify_strict(body, &signature))
            .map_err(|_| LoadError::BadSignature)?;
        if !keys.contains(key) {
            return Err(LoadError::UntrustedKey);
        }
        let bundle = Self::load(bytes)?;
        match bundle.expires() {
            _ if bundle.serial() < min_serial => Err(LoadError::Outdated { serial: bundle.serial(), min_serial }),
            Some(expires) if now >= expires => Err(LoadError::Expired { expires }),
            _ => Ok(bundle),
        }
    }

    #[inline(always)]
    fn parts(&self) -> &Parts {
        self.0.borrow_owner()
    }

    #[inline(always)]
    pub(crate) fn tables(&self) -> &Tables<'_> {
        self.0.borrow_dependent()
    }

    pub(crate) fn steps(&self) -> Arc<Steps> {
        self.parts().steps.get_or(|| Steps::of(self.tables()))
    }

    /// The key and the meaning of each rule that has a `once`. Hashing reads every keyword.
    pub(crate) fn meanings(&self) -> Arc<Vec<(u64, u64)>> {
        self.parts().meanings.get_or(|| meaning::of_rules_with_once(self.tables()))
    }

    /// The bytes that it was loaded from.
    pub fn as_bytes(&self) -> &[u8] {
        &self.parts().bytes
    }

    /// The version of the format that it is written in.
    pub fn format_version(&self) -> u16 {
        self.parts().header.version.get()
    }

    /// The publisher's number for this release of the policy.
    pub fn serial(&self) -> u64 {
        self.parts().header.serial.get()
    }

    /// The Unix time, in milliseconds, from which a guard gives the policy's fallback.
    pub fn expires(&self) -> Option<i64> {
        Some(self.parts().header.expires.get()).filter(|expires| *expires != i64::MAX)
    }

    #[inline(always)]
    pub(crate) fn has_expired(&self, now: i64) -> bool {
        self.expires().is_some_and(|expires| now >= expires)
    }

    /// Whether it carries a signature, good or bad.
    pub fn is_signed(&self) -> bool {
        self.parts().bytes.len() > self.parts().header.length.get() as usize
    }
}

impl core::fmt::Debug for Bundle {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Bundle").field("name", &self.name()).field("serial", &self.serial()).finish_non_exhaustive()
    }
}

fn upgraded(code: &[u8], upgrades: &[u8]) -> Option<Vec<Op>> {
    let upgrades = <[Upgrade]>::ref_from_bytes(upgrades).ok().filter(|upgrades| !upgrades.is_empty())?;
    let mut code = <[Op]>::ref_from_bytes(code).ok()?.to_vec();
    for upgrade in upgrades.iter().filter(|upgrade| known::require_known_op(&upgrade.op).is_ok()) {
        if let Some(op) = code.get_mut(upgrade.at.get() as usize) {
            *op = upgrade.op;
        }
    }
    Some(code)
}

/// The header, the part that is signed, and the trailer, if the checksum holds.
fn split(bytes: &[u8]) -> Result<(Header, &[u8], &[u8]), LoadError> {
    if bytes.iter().zip(MAGIC).any(|(byte, magic)| *byte != magic) {
        return Err(LoadError::NotABundle);
    }
    let (header, _) = Header::read_from_prefix(bytes).map_err(|_| LoadError::Truncated)?;
    match header.version.get() {
        0 => return Err(LoadError::Malformed("header")),
        version if version > FORMAT_VERSION => return Err(LoadError::NewerFormat(version)),
        _ => {}
    }
    let (body, trailer) = bytes.split_at_checked(header.length.get() as usize).ok_or(LoadError::Truncated)?;
    if body.get(CHECKED_FROM..).map(crate::checksum::crc32) != Some(header.checksum.get()) {
        return Err(LoadError::Checksum);
    }
    match trailer.len() {
        0 | TRAILER => Ok((header, body, trailer)),
        1..TRAILER => Err(LoadError::Truncated),
        _ => Err(LoadError::Malformed("trailer")),
    }
}
