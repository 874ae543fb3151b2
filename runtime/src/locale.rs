//! Matches a host's locale tags, BCP 47 or Android's, to a bundle's packs.

use alloc::string::String;
use alloc::vec::Vec;

/// The language, then the other subtags, in lower case and with today's codes.
fn subtags(tag: &str) -> Vec<String> {
    let tag = tag.trim().to_ascii_lowercase();
    let parts = tag.strip_prefix("b+").unwrap_or(&tag).split(['-', '_', '+', '#']).filter(|part| !part.is_empty());
    let mut subtags: Vec<&str> = parts
        .enumerate()
        .map(|(position, part)| match (position, part) {
            // Android still reports the withdrawn ISO 639 codes.
            (0, "iw") => "he",
            (0, "in") => "id",
            (0, "ji") => "yi",
            // Resource folders write a region as `rBR`.
            (1.., _) if part.len() == 3 => part.strip_prefix('r').unwrap_or(part),
            _ => part,
        })
        .collect();
    if subtags.first() == Some(&"zh") && !subtags.iter().any(|part| ["hans", "hant"].contains(part)) {
        let is_traditional = subtags.iter().any(|part| ["tw", "hk", "mo"].contains(part));
        subtags.push(if is_traditional { "hant" } else { "hans" });
    }
    subtags.into_iter().map(String::from).collect()
}

/// How closely a pack fits a host's locale: its number of subtags, or 0 if it has one that the locale lacks.
pub fn locale_fit(pack: &str, host: &str) -> usize {
    let (pack, host) = (subtags(pack), subtags(host));
    if pack.first() == host.first() && pack.iter().all(|part| host.contains(part)) { pack.len() } else { 0 }
}
