//! `policyc inspect`

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use policy_runtime::{Attribute, Bundle, Event, Tier, ValueInfo};
use serde_json::{Value, json};

use super::{Exit, Failure, Format, output, policy, time};
use crate::run::text::{self, Style, count, list, printable};
use crate::{BuildOptions, Checked};

#[derive(clap::Args)]
pub struct Args {
    /// A .policy file, a bundle or a shipped name
    policy: PathBuf,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let checked = policy::is_source(&args.policy).then(|| policy::compile(&args.policy)).transpose()?;
    let bundle = match &checked {
        Some(checked) => policy::build(checked, &BuildOptions::default())?,
        None => policy::load(&args.policy)?,
    };
    let locales = by_locale(&bundle, checked.as_ref());
    args.format.print(&describe(&bundle, &locales, output::style()), &to_json(&bundle, &locales))?;
    Ok(Exit::Success)
}

/// How much of a policy one locale pack translates.
#[derive(Default, serde::Serialize)]
struct Translated<'a> {
    words: usize,
    /// The number of words in each keyword set, with those of the sets that it includes.
    sets: BTreeMap<&'a str, usize>,
    /// Keyword sets that have no word in this locale.
    missing: Vec<&'a str>,
    messages: usize,
    /// The concepts and messages that it lacks without a reason. Only a source tells, since a bundle keeps no reasons.
    #[serde(skip_serializing_if = "Option::is_none")]
    gaps: Option<Vec<String>>,
}

type Locales<'a> = BTreeMap<&'a str, Translated<'a>>;

fn by_locale<'a>(bundle: &'a Bundle, source: Option<&Checked>) -> Locales<'a> {
    let coverage = source.map(Checked::coverage).unwrap_or_default();
    let mut locales: BTreeMap<_, _> = bundle.locales().map(|tag| (tag, Translated::default())).collect();
    let mut sets = BTreeSet::new();
    for (set, locale, words) in bundle.word_counts().into_iter().filter(|(set, _, words)| !set.is_empty() && *words > 0)
    {
        let translated = locales.entry(locale).or_default();
        translated.words += words;
        for set in BTreeSet::from_iter(bundle.sets_including(set).into_iter().chain([set])) {
            *translated.sets.entry(set).or_default() += words;
            sets.insert(set);
        }
    }
    for (tag, translated) in &mut locales {
        translated.missing = sets.iter().copied().filter(|set| !translated.sets.contains_key(set)).collect();
        translated.messages = bundle.rules().filter(|rule| rule.translations.contains(tag)).count();
        translated.gaps = coverage.get(*tag).map(|coverage| coverage.gaps().map(str::to_owned).collect());
    }
    locales
}

fn attributes(bundle: &Bundle) -> impl Iterator<Item = &'static str> {
    Attribute::ALL.iter().filter(|attribute| bundle.reads(**attribute)).map(|attribute| attribute.name())
}

fn events(events: &[Event]) -> String {
    let every_action = Event::ALL.iter().all(|event| !event.is_action() || events.contains(event));
    let named = events.iter().filter(|event| !(every_action && event.is_action())).map(|event| event.name());
    list(named.chain(every_action.then_some("action")))
}

/// The ends of a value's range, where its type alone does not tell them.
fn range(value: &ValueInfo<'_>) -> String {
    let is_telling = !value.fixed && (value.locked || matches!(value.type_name, "number" | "duration"));
    match [&value.min, &value.max].map(|end| end.as_ref().map(|end| text::value(end, value.type_name))) {
        [Some(min), Some(max)] if is_telling => format!(", from {min} to {max}"),
        [Some(min), None] if is_telling => format!(", at least {min}"),
        [None, Some(max)] if is_telling => format!(", at most {max}"),
        _ => String::new(),
    }
}

fn describe(bundle: &Bundle, locales: &Locales, style: Style) -> String {
    let mut out = format!("{}\n", style.bold(&format!("policy {}", printable(bundle.name()))));
    let signed = if bundle.is_signed() { "signed" } else { "not signed" };
    let facts = [
        ("fallback", bundle.fallback().to_string()),
        ("bundle", format!("{}, format {}, {signed}", count(bundle.as_bytes().len(), "byte"), bundle.format_version())),
        ("serial", bundle.serial().to_string()),
        ("expires", bundle.expires().map_or_else(|| "never".to_owned(), time::format)),
        ("memory", format!("a guard's history takes at most {}", count(bundle.memory_bound(), "byte"))),
        ("apps", bundle.apps().map_or_else(|| "every app".to_owned(), list)),
        ("reads", list(attributes(bundle))),
        ("screens", list(bundle.screens())),
        ("remembers", list(bundle.memories())),
        ("exports", list(bundle.exports())),
    ];
    for (name, fact) in facts.iter().filter(|(_, fact)| !fact.is_empty()) {
        out += &format!("  {name:<9} {}\n", printable(fact));
    }

    let locked = |locked| if locked { ", locked" } else { "" };
    let rules = bundle.rules().map(|rule| {
        let mut line = format!("{}: {}", rule.name, rule.effect);
        line.extend(rule.once_per.map(|scope| format!(" once per {scope}")));
        line.extend(rule.up_to.map(|most| format!(" up to {most}")));
        line += &format!(" on {}{}", events(&rule.events), locked(rule.locked));
        line.extend((!rule.about.is_empty()).then(|| format!(", about {}", list(&rule.about))));
        (line, rule.doc)
    });
    out += &section("rules", rules, style);
    let values = bundle.values().map(|value| {
        let kind = if value.is_input { "input" } else { "setting" };
        let default = text::value(&value.default, value.type_name);
        let range = range(&value);
        (format!("{kind} {}: {} = {default}{range}{}", value.name, value.type_name, locked(value.locked)), value.doc)
    });
    out += &section("values", values, style);
    let tiered = bundle.sets().filter(|set| set.tier != Tier::None);
    out += &section("tiered sets", tiered.map(|set| (format!("{} {}: {}", set.kind, set.name, set.tier), "")), style);
    let locales = locales.iter().map(|(tag, pack)| {
        let lacking = pack.gaps.as_ref().map_or_else(|| list(&pack.missing), list);
        let missing = if lacking.is_empty() { lacking } else { format!("; none for {lacking}") };
        let (words, sets, messages) =
            (count(pack.words, "word"), pack.sets.len(), count(pack.messages, "translated message"));
        (format!("{tag:<7} {words} in {sets} of {} sets, {messages}{missing}", sets + pack.missing.len()), "")
    });
    out + &section("locales", locales, style)
}

/// A heading over lines, each with its doc comment; nothing if there are none.
fn section<'a>(heading: &str, entries: impl Iterator<Item = (String, &'a str)>, style: Style) -> String {
    let mut body = String::new();
    for (line, doc) in entries {
        body += &format!("  {}\n", printable(&line));
        body.extend(doc.lines().map(|line| format!("      {}\n", style.dim(&printable(line.trim())))));
    }
    if body.is_empty() { body } else { format!("\n{}\n{body}", style.bold(heading)) }
}

fn to_json(bundle: &Bundle, locales: &Locales) -> Value {
    let rules = bundle.rules().map(|rule| {
        json!({
            "name": rule.name,
            "doc": rule.doc,
            "effect": rule.effect.name(),
            "events": Value::from_iter(rule.events.iter().map(|event| event.name())),
            "locked": rule.locked,
            "tags": rule.tags,
            "about": rule.about,
            "once_per": rule.once_per,
            "up_to": rule.up_to,
            "translations": rule.translations,
        })
    });
    let values = bundle.values().map(|value| {
        json!({
            "name": value.name,
            "doc": value.doc,
            "kind": if value.is_input { "input" } else { "setting" },
            "type": value.type_name,
            "default": crate::json::value(&value.default),
            "locked": value.locked,
            "fixed": value.fixed,
            "min": value.min.as_ref().map(crate::json::value),
            "max": value.max.as_ref().map(crate::json::value),
            "choices": value.choices,
        })
    });
    let sets = bundle.sets().filter(|set| !set.name.is_empty());
    json!({
        "name": bundle.name(),
        "fallback": bundle.fallback().name(),
        "bytes": bundle.as_bytes().len(),
        "format": bundle.format_version(),
        "signed": bundle.is_signed(),
        "serial": bundle.serial(),
        "expires": bundle.expires(),
        "memory_bound": bundle.memory_bound(),
        "apps": bundle.apps().map(Value::from_iter),
        "reads": Value::from_iter(attributes(bundle)),
        "screens": Value::from_iter(bundle.screens()),
        "remembers": Value::from_iter(bundle.memories()),
        "exports": Value::from_iter(bundle.exports()),
        "rules": Value::from_iter(rules),
        "values": Value::from_iter(values),
        "sets": Value::from_iter(sets.map(|set| json!({"name": set.name, "kind": set.kind, "tier": set.tier.name()}))),
        "locales": locales,
    })
}
