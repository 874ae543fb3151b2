//! Reads a web address as a browser would, so that `bank.com.evil.io` and `bank.com@evil.io` are not `bank.com`.

use alloc::vec::Vec;

use super::glob;

/// Writes the host in lower case and then the path, which starts with `/`. Returns the host's length.
pub fn parse(address: &str, out: &mut Vec<u8>) -> Option<usize> {
    let is_scheme = |scheme: &str| scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-".contains(&byte));
    let rest = match address.split_once(':') {
        Some((scheme, rest)) if is_scheme(scheme) && rest.starts_with(['/', '\\']) => rest,
        _ => address,
    };
    let rest = rest.trim_start_matches(['/', '\\']).split(['?', '#']).next()?;
    let (authority, path) = rest.split_once(['/', '\\']).unwrap_or((rest, ""));
    let host = authority.rsplit('@').next()?.split(':').next()?.trim_end_matches('.');
    out.clear();
    push_decoded(host, out);
    if out.starts_with(b"www.") {
        out.drain(..4);
    }
    let host_len = out.len();
    if host_len == 0
        || out.iter().any(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b".-_".contains(byte))
    {
        return None;
    }
    for segment in path.split(['/', '\\']) {
        let start = out.len();
        out.push(b'/');
        push_decoded(segment, out);
        match out.get(start..)? {
            b"/." => out.truncate(start),
            b"/.." => out.truncate(out.get(..start)?.iter().rposition(|byte| *byte == b'/').unwrap_or(host_len)),
            _ => {}
        }
    }
    if out.len() == host_len {
        out.push(b'/');
    }
    Some(host_len)
}

/// Undoes percent escapes, lowers the case, and drops the direction marks that address bars add.
fn push_decoded(text: &str, out: &mut Vec<u8>) {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut rest = text.as_bytes();
    while let Some((byte, after)) = rest.split_first() {
        let escaped = after.split_first_chunk().filter(|_| *byte == b'%').and_then(|([high, low], after)| {
            Some(((digit(high)? * 16 + digit(low)?) as u8, after)).filter(|(byte, _)| *byte != b'/')
        });
        if let [0xE2, 0x80, 0x8B..=0x8F | 0xAA..=0xAE, after @ ..] = rest {
            rest = after;
            continue;
        }
        let (byte, after) = escaped.unwrap_or((*byte, after));
        out.push(byte.to_ascii_lowercase());
        rest = after;
    }
}

/// Whether a parsed address fits a site's glob. `*.bank.com` covers `bank.com` too, and no path covers every path.
pub fn fits(site: &[u8], host: &[u8], path: &[u8]) -> bool {
    let slash = site.iter().position(|byte| *byte == b'/').unwrap_or(site.len());
    let Some((host_glob, path_glob)) = site.split_at_checked(slash) else { return false };
    let host_fits =
        glob::fits(host_glob, host) || host_glob.strip_prefix(b"*.").is_some_and(|bare| glob::fits(bare, host));
    host_fits && (path_glob.is_empty() || glob::fits(path_glob, path))
}

/// The words of a text that could be addresses, without the punctuation around them.
pub fn candidates(text: &str) -> impl Iterator<Item = &str> {
    let is_wrapping = |character: char| ".,;:!?()[]<>\"'“”‘’«»".contains(character);
    text.split_whitespace().map(move |word| word.trim_matches(is_wrapping)).filter(|word| word.contains('.'))
}

/// A site's glob as a host may write it, in the form that [`fits`] takes. Absent if it could match no address.
pub fn glob_of(written: &str) -> Option<Vec<u8>> {
    let written = written.trim().to_ascii_lowercase();
    let site = written.split_once("://").map_or(written.as_str(), |(_, rest)| rest);
    let site = site.strip_prefix("www.").unwrap_or(site);
    let (host, path) = site.split_once('/').unwrap_or((site, ""));
    let is_of_host = |character: char| character.is_alphanumeric() || "*.-_".contains(character);
    let is_valid = !host.is_empty() && host.chars().all(is_of_host) && !path.contains([' ', '?', '#']);
    is_valid.then(|| if path.is_empty() { host } else { site }.into())
}

/// Whether an address in `text`, or with `whole` all of it, fits one of the globs. `buffer` takes the parsed address.
pub fn holds_any(text: &str, sites: &[Vec<u8>], whole: bool, buffer: &mut Vec<u8>) -> bool {
    let is_among = |address: &str| {
        let parts = parse(address, buffer).and_then(|len| buffer.split_at_checked(len));
        parts.is_some_and(|(host, path)| sites.iter().any(|site| fits(site, host, path)))
    };
    !(whole && text.split_whitespace().nth(1).is_some()) && candidates(text).any(is_among)
}
