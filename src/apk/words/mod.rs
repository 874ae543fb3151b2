//! Learns labels from an app's translations: each is to pass the tests that its default text passes.

mod holdings;
mod label;
pub mod packs;
mod sets;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use policy_runtime::layout::locale_fit;

use self::holdings::{Held, Holdings, Test};
use self::packs::{Label, Policy};
use self::sets::Sets;
use super::Wording;
use crate::check::locale_tag;
use crate::check::program::{Entry, Program, SetId};
use crate::diagnostic::{Diagnostic, Span};
use crate::shipped::PACKS;

/// Android's made-up locales for testing layouts have these regions.
const PSEUDO_REGIONS: [&str; 3] = ["-XA", "-XB", "-XC"];

#[derive(Default)]
pub struct Learned {
    /// The labels of each locale.
    pub packs: BTreeMap<String, Vec<Label>>,
    pub left_out: Vec<LeftOut>,
    /// How many translations the policy already judged as it does their default texts.
    pub known: usize,
}

/// A translation that does not join a set which holds its default text.
pub struct LeftOut {
    pub locale: String,
    pub text: String,
    pub source: String,
    pub set: SetId,
    pub reason: Reason,
}

#[derive(Clone)]
pub enum Reason {
    /// It also translates this text, which the set does not hold.
    Harmless(String),
    /// It is too long for an entry, or starts or ends with a placeholder.
    Unwritable,
    /// The set is private or locked, or is read in ways that the default text does not pass.
    Closed,
    /// An exception in the policy or a pack cancels it.
    Cancelled,
}

/// The default texts that one label stands for, in each locale. The default locale's tag is empty.
type Meanings<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// A translation of a label that some set holds.
struct Candidate<'a> {
    text: &'a str,
    shown: String,
    identity: String,
    sources: BTreeSet<&'a str>,
}

struct Learner<'a> {
    sets: Sets<'a>,
    /// For each default text.
    held: HashMap<&'a str, Held>,
    /// By the identity of a label.
    meanings: HashMap<String, Meanings<'a>>,
    open_sets: BTreeSet<SetId>,
    learned: Learned,
}

/// `program` is what `policy` checks to.
pub fn learn(policy: &mut Policy<'_>, program: &Program, wordings: &[Wording]) -> Result<Learned, Vec<Diagnostic>> {
    let holdings = Holdings::new(program)?;
    let defaults = Vec::from_iter(BTreeSet::from_iter(wordings.iter().flat_map(|it| &it.defaults).map(|it| &**it)));
    let shown: Vec<_> = defaults.iter().map(|text| label::shown(text)).collect();
    let held = holdings.of(&Vec::from_iter(shown.iter().map(String::as_str)), &[]);
    let open_sets = policy.open_sets(program, held.iter().flatten().map(|test| test.set).collect());
    let locales = BTreeSet::from_iter(wordings.iter().flat_map(|it| &it.translations).map(|(locale, _)| &**locale));
    let tags = HashMap::<_, _>::from_iter(locales.into_iter().filter_map(|locale| Some((locale, pack_tag(locale)?))));

    let (sets, held) = (Sets::new(program), defaults.into_iter().zip(held).collect());
    let mut learner = Learner { sets, held, meanings: HashMap::new(), open_sets, learned: Learned::default() };
    let candidates = learner.gather(wordings, &tags);
    let shown_in = |tag: &str| Vec::from_iter(candidates[tag].iter().map(|candidate| candidate.shown.as_str()));
    let mut wanted = Vec::new();
    for (&tag, all) in &candidates {
        let before = holdings.of(&shown_in(tag), &[tag]);
        wanted.push(Vec::from_iter(all.iter().zip(before).map(|(it, before)| learner.place(tag, it, &before))));
    }
    let holdings = Holdings::new(&with_labels(program, &learner.learned.packs))?;
    for ((&tag, all), wanted) in candidates.iter().zip(wanted) {
        for ((candidate, (wanted, reason)), after) in all.iter().zip(wanted).zip(holdings.of(&shown_in(tag), &[tag])) {
            learner.leave_out(tag, candidate, wanted.difference(&after).copied(), |_| reason.clone());
        }
    }
    learner.learned.left_out.sort_by(|a, b| (&a.locale, &a.text).cmp(&(&b.locale, &b.text)));
    Ok(learner.learned)
}

/// With today's code for the language, as the shipped packs have it: Android still writes `iw` for Hebrew.
fn pack_tag(locale: &str) -> Option<String> {
    let tag = locale_tag(locale).filter(|tag| !PSEUDO_REGIONS.iter().any(|region| tag.ends_with(region)))?;
    let own = language(&tag);
    let shipped = PACKS.iter().map(|(pack, _)| language(pack)).find(|pack| locale_fit(pack, own) > 0);
    Some(format!("{}{}", shipped.unwrap_or(own), &tag[own.len()..]))
}

fn language(tag: &str) -> &str {
    tag.split('-').next().unwrap_or_default()
}

fn with_labels(program: &Program, packs: &BTreeMap<String, Vec<Label>>) -> Program {
    let mut program = program.clone();
    for (tag, labels) in packs {
        let locale = program.locales.iter().position(|known| known == tag).unwrap_or(program.locales.len());
        program.locales.extend((locale == program.locales.len()).then(|| tag.clone()));
        for label in labels {
            program.sets[label.set].entries.push(Entry {
                text: label.entry.clone(),
                except: false,
                locale: Some(locale),
                local: label.is_local,
                whole: true,
                exact_accents: false,
                span: Span::default(),
            });
        }
    }
    program
}

impl<'a> Learner<'a> {
    /// Notes what every text means, and gives each locale's candidates.
    fn gather(
        &mut self,
        wordings: &'a [Wording],
        tags: &'a HashMap<&str, String>,
    ) -> BTreeMap<&'a str, Vec<Candidate<'a>>> {
        let mut candidates = BTreeMap::<&str, BTreeMap<String, Candidate>>::new();
        for wording in wordings {
            let defaults = || wording.defaults.iter().map(|text| &**text);
            let is_held = |text: &&str| label::is_label(text) && self.sets.read(&self.held[text]).next().is_some();
            let sources: Vec<_> = defaults().filter(is_held).collect();
            for text in defaults() {
                self.meanings.entry(label::identity(text)).or_default().entry("").or_default().insert(text);
            }
            for (locale, text) in &wording.translations {
                let Some(tag) = tags.get(&**locale) else { continue };
                let identity = label::identity(text);
                self.meanings.entry(identity.clone()).or_default().entry(tag).or_default().extend(defaults());
                if !sources.is_empty() && !identity.is_empty() {
                    let new = Candidate {
                        text,
                        shown: label::shown(text),
                        identity: identity.clone(),
                        sources: BTreeSet::new(),
                    };
                    candidates.entry(tag).or_default().entry(identity).or_insert(new).sources.extend(&sources);
                }
            }
        }
        candidates.into_iter().map(|(tag, all)| (tag, all.into_values().collect())).collect()
    }

    /// Adds a candidate to its sets. Gives the tests that it should pass now, and the reason if it does not.
    fn place(&mut self, tag: &str, candidate: &Candidate<'a>, before: &Held) -> (Held, Reason) {
        let of_sources: Held = candidate.sources.iter().flat_map(|source| &self.held[source]).copied().collect();
        let lacking: Held = self.sets.read(&of_sources).filter(|test| !before.contains(test)).collect();
        if lacking.is_empty() {
            self.learned.known += 1;
            return (lacking, Reason::Closed);
        }
        // A text that objects to a test, among those that the label stands for in this language or in the others.
        let objector = |test: Test, is_at_home: bool| {
            let meanings = self.meanings[&candidate.identity].iter();
            let texts = meanings.filter(|(other, _)| (language(other) == language(tag)) == is_at_home);
            texts.flat_map(|(_, texts)| texts).find(|text| !self.sets.agrees(&self.held[**text], test)).copied()
        };
        let objections: BTreeMap<_, _> = of_sources.iter().filter_map(|it| Some((*it, objector(*it, true)?))).collect();
        let agreed = of_sources.iter().filter(|test| !objections.contains_key(test));
        let allowed: Held = agreed.chain(before).copied().collect();
        let wanted: Held = lacking.intersection(&allowed).copied().collect();
        let is_local = wanted.iter().any(|test| objector(*test, false).is_some());

        let open = of_sources.iter().map(|test| test.set).filter(|set| self.open_sets.contains(set)).collect();
        let (chosen, entry) = (self.sets.choose(&open, &wanted, &allowed), label::entry(candidate.text));
        let reason = match entry {
            None => Reason::Unwritable,
            Some(_) if self.sets.cover(&chosen, &wanted) => Reason::Cancelled,
            Some(_) => Reason::Closed,
        };
        for (set, entry) in chosen.into_iter().zip(entry.iter().cycle()) {
            let source = self.source(candidate, Test { set, whole: false });
            let label = Label { entry: entry.clone(), set, is_local, source };
            self.learned.packs.entry(tag.to_owned()).or_default().push(label);
        }
        let refused = lacking.difference(&allowed).copied();
        self.leave_out(tag, candidate, refused, |test| Reason::Harmless(objections[&test].to_owned()));
        (wanted, reason)
    }

    /// The default text for whose sake the candidate should pass `test`.
    fn source(&self, candidate: &Candidate<'a>, test: Test) -> String {
        let mut sources = candidate.sources.iter().filter(|source| self.held[**source].contains(&test));
        sources.next().map_or_else(String::new, |source| (*source).to_owned())
    }

    /// Reports the gravest of the tests that a candidate fails, if there are any.
    fn leave_out(
        &mut self,
        tag: &str,
        candidate: &Candidate<'a>,
        failed: impl Iterator<Item = Test>,
        reason: impl Fn(Test) -> Reason,
    ) {
        if let Some(test) = failed.max_by_key(|test| self.sets.tier(*test)) {
            let (locale, text, source) = (tag.to_owned(), candidate.text.to_owned(), self.source(candidate, test));
            self.learned.left_out.push(LeftOut { locale, text, source, set: test.set, reason: reason(test) });
        }
    }
}
