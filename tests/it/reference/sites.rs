//! Web addresses, for the forms that the generator writes.

use super::text::{fits_glob, regex};

/// The host and the path.
fn parse(address: &str) -> Option<(String, String)> {
    let address = address.to_lowercase().replace("%70", "p");
    let form = regex(r"^(?:https://)?(?:[^/@]*@)?(?:www\.)?([a-z]+(?:\.[a-z]+)+)(?::\d+)?(/[^?]*)?(?:\?.*)?$");
    let parts = form.captures(&address)?;
    Some((parts[1].into(), parts.get(2).map_or("/", |path| path.as_str()).into()))
}

/// `has` tries each word, and `is` wants the whole text to be one.
pub fn addresses(text: &str, whole: bool) -> Vec<&str> {
    let words: Vec<_> = text.split_whitespace().collect();
    if whole && words.len() > 1 { vec![] } else { words }
}

pub fn fits(site: &str, address: &str) -> bool {
    let Some((host, path)) = parse(address) else { return false };
    let site = site.to_lowercase();
    let site = site.trim_start_matches("www.");
    let (hosts, paths) = site.find('/').map_or((site, "*"), |slash| site.split_at(slash));
    (fits_glob(hosts, &host) || hosts.strip_prefix("*.") == Some(&host)) && fits_glob(paths, &path)
}
