//! The policies and locale packs built into the compiler, as `(stem, text)`.

pub const POLICIES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/policies.rs"));
pub const PACKS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));
/// The signs and names of currencies: those of every bundle, and those that come with each pack.
pub const CURRENCIES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/currencies.rs"));
pub const CURRENCY_NAMES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/currency_names.rs"));

/// A whole `FOLD` section.
pub fn fold_table() -> &'static [u8] {
    include_bytes!(concat!(env!("OUT_DIR"), "/fold.bin"))
}
