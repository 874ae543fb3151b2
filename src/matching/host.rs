//! A host with letters outside ASCII has two spellings, and browsers show either.

const ENCODED: &str = "xn--";

/// A site's glob in the spellings that it was not written in: `vidéos.example` for `xn--vidos-dsa.example`, and the
/// reverse. A label with a `*` in it has no other spelling.
pub fn other_spellings(site: &str) -> Vec<String> {
    let site = site.split_once("://").map_or(site, |(_, rest)| rest);
    let (host, path) = site.split_at(site.find('/').unwrap_or(site.len()));
    let respelled = |respell: fn(&str) -> Option<String>| {
        let lower = host.to_lowercase();
        let labels = lower.split('.').map(|label| {
            Some(label).filter(|label| !label.contains('*')).and_then(respell).unwrap_or_else(|| label.to_owned())
        });
        labels.collect::<Vec<_>>().join(".")
    };
    let mut hosts = vec![respelled(decode), respelled(encode)];
    hosts.dedup();
    hosts.into_iter().filter(|other| !other.eq_ignore_ascii_case(host)).map(|other| other + path).collect()
}

fn decode(label: &str) -> Option<String> {
    // Were it all ASCII, `xn--bank-` would be another name for `bank`.
    punycode::decode(label.strip_prefix(ENCODED)?).ok().filter(|decoded| !decoded.is_ascii())
}

fn encode(label: &str) -> Option<String> {
    let encoded = punycode::encode(Some(label).filter(|label| !label.is_ascii())?).ok()?;
    Some(format!("{ENCODED}{encoded}"))
}
