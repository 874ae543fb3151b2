//! Which format a bundle is written in: the oldest that has all of its sections and codes, unless another is asked for.

use policy_runtime::layout::{
    ExportRecord, FORMAT_VERSION, Meta, Op, RuleRecord, SUBJECTS_HAVE_WHOLE, ScopeKind, Section, Since, TallyRecord,
    ValueKind, ValueRecord,
};
use zerocopy::{FromBytes, Immutable};

use crate::diagnostic::{Diagnostic, Span};

pub fn choose(sections: &[(Section, Vec<u8>)], wanted: Option<u16>) -> Result<u16, Box<Diagnostic>> {
    let needed = sections.iter().map(|(section, bytes)| newest_in(*section, bytes)).max().unwrap_or(Since::FIRST);
    let refuse = |message, help| Err(Box::new(Diagnostic::error("format_version", Span::default(), message, help)));
    match wanted {
        None => Ok(needed.format),
        Some(format) if !(1..=FORMAT_VERSION).contains(&format) => {
            refuse(format!("there is no bundle format {format}"), format!("choose one from 1 to {FORMAT_VERSION}"))
        }
        Some(format) if format < needed.format => refuse(
            format!("`{}` needs bundle format {}, but format {format} was asked for", needed.construct, needed.format),
            "do without it, here and in the imports, or update the runtime on the devices first".to_owned(),
        ),
        Some(format) => Ok(format),
    }
}

fn newest_in(section: Section, bytes: &[u8]) -> Since {
    let scope = |code| ScopeKind::from_code(code).map(ScopeKind::since);
    let kind = |code| ValueKind::from_code(code).map(ValueKind::since);
    let newest = match section {
        Section::Meta => newest(bytes, |meta: &Meta| {
            (meta.subjects[0].get() & SUBJECTS_HAVE_WHOLE != 0).then_some(Since { format: 2, construct: "labels" })
        }),
        Section::Code => newest(bytes, Op::since),
        Section::Rules => newest(bytes, |rule: &RuleRecord| scope(rule.once)),
        Section::Tallies => newest(bytes, |tally: &TallyRecord| scope(tally.scope)),
        Section::Values => newest(bytes, |value: &ValueRecord| kind(value.kind)),
        Section::Exports => newest(bytes, |export: &ExportRecord| kind(export.kind)),
        _ => None,
    };
    section.since().max(newest.unwrap_or(Since::FIRST))
}

fn newest<T: FromBytes + Immutable>(bytes: &[u8], since: impl Fn(&T) -> Option<Since>) -> Option<Since> {
    <[T]>::ref_from_bytes(bytes).ok()?.iter().filter_map(since).max()
}
