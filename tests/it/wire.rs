//! The stored form of bundles: its codes, its versions, and what a runtime does with a bundle of another age.

use std::collections::BTreeMap;

use policyc::BuildOptions;
use policyc::runtime::layout::*;
use policyc::runtime::{Action, Bundle, Effect, Event, Fallback, Guard};
use zerocopy::{FromBytes, Immutable, IntoBytes};

const SOURCE: &str = r#"policy a fallback confirm
setting most = 2
counter taps = tap
rule slow on tap, long_press { when taps > most and target.label has "x", block }
"#;

fn build(root: &str, source: &str, format_version: Option<u16>) -> Result<Vec<u8>, String> {
    let mut options = BuildOptions::default();
    options.format_version = format_version;
    let checked = policyc::check(root, &BTreeMap::from([("a.policy".to_string(), source.to_string())]));
    checked.build(&options).map_err(|errors| errors[0].message.clone())
}

fn directory_offset(bundle: &[u8], section: Section) -> usize {
    let mut offsets = (size_of::<Header>()..).step_by(size_of::<SectionEntry>());
    offsets.find(|offset| bundle[*offset..].starts_with(&SECTIONS[section as usize])).unwrap()
}

fn place(bundle: &[u8], section: Section) -> Slice {
    SectionEntry::read_from_prefix(&bundle[directory_offset(bundle, section)..]).unwrap().0.bytes
}

pub fn records<T: FromBytes + Immutable>(bundle: &[u8], section: Section) -> &[T] {
    <[T]>::ref_from_bytes(place(bundle, section).of(bundle).unwrap()).unwrap()
}

/// The bundle with a section's records changed, or some removed, as another compiler might have written it.
fn rewritten<T: FromBytes + IntoBytes + Immutable + Clone>(section: Section, edit: impl Fn(&mut Vec<T>)) -> Vec<u8> {
    let mut bundle = build("a.policy", SOURCE, None).unwrap();
    let mut records = records::<T>(&bundle, section).to_vec();
    edit(&mut records);
    let (start, bytes) = (place(&bundle, section).start.get() as usize, records.as_bytes());
    bundle[start..][..bytes.len()].copy_from_slice(bytes);
    let entry = SectionEntry { tag: SECTIONS[section as usize], bytes: Slice::new(start, bytes.len()) };
    let offset = directory_offset(&bundle, section);
    entry.write_to_prefix(&mut bundle[offset..]).unwrap();
    let checksum = crc32fast::hash(&bundle[CHECKED_FROM..]);
    bundle[CHECKED_FROM - 4..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
    bundle
}

#[test]
fn the_docs_list_every_code_and_section() {
    let docs = include_str!("../../docs/bundle-format.md");
    let mut rows = Vec::new();
    for (table, codes) in wire_tables() {
        let spell = |(name, code, since): &WireCode| match since.format {
            1 => format!("{code} {name}"),
            format => format!("{code} {name} (format {format})"),
        };
        rows.push(format!("| `{table}` | {} |", codes.iter().map(spell).collect::<Vec<_>>().join(", ")));
        // `ALL` and the bit sets of flags rely on this.
        assert!(codes.iter().zip(0..).all(|((_, code, _), position)| *code == position), "{table} has a gap");
    }
    let (_, table) = docs.split_once("| Table | Codes |\n| --- | --- |\n").unwrap();
    let (table, _) = table.split_once("\n\n").unwrap();
    assert!(table == rows.join("\n"), "the table of codes should be:\n{}", rows.join("\n"));
    for tag in SECTIONS {
        assert!(docs.contains(&format!("`{}`", tag.escape_ascii())), "{}", tag.escape_ascii());
    }
}

#[test]
fn what_a_runtime_does_not_know_is_refused_by_name() {
    let bundles = [
        rewritten(Section::Rules, |rules: &mut Vec<RuleRecord>| rules[0].flags |= 0x80),
        rewritten(Section::Rules, |rules: &mut Vec<RuleRecord>| rules[0].events |= 1 << 30),
        rewritten(Section::Rules, |rules: &mut Vec<RuleRecord>| rules[0].once = 99),
        rewritten(Section::Values, |values: &mut Vec<ValueRecord>| values[0].flags |= 0x40),
        rewritten(Section::Tallies, |tallies: &mut Vec<TallyRecord>| tallies[0].until |= 1 << 29),
        rewritten(Section::Meta, |meta: &mut Vec<Meta>| meta[0].attributes |= 1 << 15),
        rewritten(Section::Code, |ops: &mut Vec<Op>| ops[0].code = 200),
        rewritten(Section::Code, |ops: &mut Vec<Op>| ops[0].y = 0x10),
    ];
    let errors = bundles.map(|bundle| Bundle::load(bundle).unwrap_err().to_string());
    insta::assert_snapshot!(errors.join("\n"), @r"
    the bundle sets the unknown rule flag 7; update the runtime
    the bundle sets the unknown event flag 30; update the runtime
    the bundle needs the unknown `ScopeKind` code 99; update the runtime
    the bundle sets the unknown value flag 6; update the runtime
    the bundle sets the unknown event flag 29; update the runtime
    the bundle sets the unknown attribute flag 15; update the runtime
    the bundle needs the unknown `Code` code 200; update the runtime
    the bundle sets the unknown operation flag 4; update the runtime
    ");
}

#[test]
fn an_action_of_a_kind_that_the_bundle_predates_gets_the_fallback() {
    let before_say = rewritten(Section::Plans, |plans: &mut Vec<Plan>| {
        let per_use = plans.len() / 2;
        plans.remove(per_use + Event::Say as usize);
        plans.remove(Event::Say as usize);
    });
    let guard = Guard::new(&Bundle::load(before_say).unwrap());
    let said = guard.check(&Action::new(Event::Say), 0);
    assert_eq!((said.effect(), said.fallback()), (Effect::Confirm, Some(Fallback::UnknownAction)));
    assert_eq!(guard.check(&Action::new(Event::Grant), 0).effect(), Effect::Allow);
}

#[test]
fn a_bundle_has_the_oldest_format_that_holds_it_unless_another_is_chosen() {
    let format = |wanted| build("a.policy", SOURCE, wanted).map(|bytes| Bundle::load(bytes).unwrap().format_version());
    assert_eq!([None, Some(1), Some(2)].map(format), [Ok(1), Ok(1), Ok(2)]);
    assert_eq!(format(Some(0)), Err("there is no bundle format 0".into()));
    assert!(format(Some(FORMAT_VERSION + 1)).is_err());
}

#[test]
fn upgrading_the_compiler_strands_no_user_of_a_released_policy() {
    for name in ["std.assistant", "std.crawler", "std.crawler_pro", "std.focus", "std.sentinel"] {
        assert_eq!(build(name, "", Some(1)).err(), None, "{name}");
    }
}
