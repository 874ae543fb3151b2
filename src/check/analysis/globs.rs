//! How globs, whose only wildcard is `*`, relate to one another.

use policy_runtime::layout::glob_fits;

/// Whether all that fits `narrow` fits `wide`. Read as a text, a `*` in `narrow` can only be matched by one in `wide`.
pub(crate) fn covers(wide: &str, narrow: &str) -> bool {
    glob_fits(wide.as_bytes(), narrow.as_bytes())
}

/// Whether some text fits both.
pub(crate) fn overlap(a: &str, b: &str) -> bool {
    fn ends(glob: &str) -> Option<(&str, &str)> {
        Some((glob.split_once('*')?.0, glob.rsplit_once('*')?.1))
    }
    let (Some((a_start, a_end)), Some((b_start, b_end))) = (ends(a), ends(b)) else {
        return covers(a, b) || covers(b, a);
    };
    (a_start.starts_with(b_start) || b_start.starts_with(a_start)) && (a_end.ends_with(b_end) || b_end.ends_with(a_end))
}

/// Of the globs that an app fits, the greatest gives its tier: by its fixed bytes, then by having no `*`.
pub(crate) fn specificity(glob: &str) -> (usize, bool) {
    (glob.bytes().filter(|byte| *byte != b'*').count(), !glob.contains('*'))
}
