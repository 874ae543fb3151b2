//! The policies and locale packs built into the compiler, as `(stem, text)`.

pub const POLICIES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/policies.rs"));
pub const PACKS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));
/// The signs and names of currencies: those of every bundle, and those that come with each pack.
pub const CURRENCIES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/currencies.rs"));
pub const CURRENCY_NAMES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/currency_names.rs"));
/// The policies of `helper_policies`.
pub const HELPERS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/helpers.rs"));

/// Bundles by their `std.NAME`, and those of the helpers by their stems. A debug build has none.
pub static BUNDLES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundles.rs"));
pub static HELPER_BUNDLES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/helper_bundles.rs"));

pub fn find<T: Copy>(list: &[(&str, T)], name: &str) -> Option<T> {
    list.iter().find(|(own, _)| *own == name).map(|(_, found)| *found)
}

/// A whole `FOLD` section.
pub fn fold_table() -> &'static [u8] {
    include_bytes!(concat!(env!("OUT_DIR"), "/fold.bin"))
}
