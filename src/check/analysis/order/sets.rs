//! Sets, and the tiers that `risk` draws from them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use policy_runtime::Tier;

use super::{At, Claim, Order};
use crate::check::analysis::globs;
use crate::check::analysis::shape::{Shape, required_accents};
use crate::check::program::*;
use crate::syntax::ast::SetKind;

/// What a `risk` draws on, when it names no set.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sources {
    Words,
    Nodes,
    Apps,
}

/// The tiered declarations that a `risk` counts.
struct Counted<'a> {
    program: &'a Program,
    left_out: &'a [Tiered],
}

impl<'a> Counted<'a> {
    /// `list` is 0, or one more than a position in the program's exclusions.
    fn new(program: &'a Program, list: usize) -> Self {
        Self { program, left_out: list.checked_sub(1).map_or(&[], |list| &program.exclusions[list]) }
    }

    fn sets(&self, kind: SetKind) -> Vec<(SetId, Tier)> {
        let sets = self.program.sets.iter().enumerate().filter(|(_, set)| set.kind == kind && set.tier > Tier::None);
        sets.filter(|(id, _)| !self.left_out.contains(&Tiered::Set(*id))).map(|(id, set)| (id, set.tier)).collect()
    }

    fn elements(&self) -> impl Iterator<Item = &'a Element> {
        let elements = self.program.elements.iter().enumerate().filter(|(_, element)| element.tier > Tier::None);
        elements.filter(|(id, _)| !self.left_out.contains(&Tiered::Element(*id))).map(|(_, element)| element)
    }
}

/// An entry apart from where it stands, and from the differences that matching ignores.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Spelling<'a> {
    shape: Rc<Shape>,
    accents: Option<String>,
    locale: Option<&'a str>,
    local: bool,
    whole: bool,
}

/// An entry as the outermost set sees it: with that set's tier, and every exception on the way there.
struct Word<'a> {
    text: &'a str,
    spelling: Spelling<'a>,
    tier: Tier,
    exceptions: Rc<BTreeSet<Spelling<'a>>>,
}

/// For each pair of exception lists and the locale of a word, whether the first cancels no more than the second.
type Comparisons<'a> = HashMap<(*const BTreeSet<Spelling<'a>>, *const BTreeSet<Spelling<'a>>, Option<&'a str>), bool>;

impl<'a> Word<'a> {
    fn is_cancelled_no_more_than(&self, other: &Self, known: &mut Comparisons<'a>) -> bool {
        let locale = self.spelling.locale;
        *known.entry((Rc::as_ptr(&self.exceptions), Rc::as_ptr(&other.exceptions), locale)).or_insert_with(|| {
            let mut extra = self.exceptions.difference(&other.exceptions);
            !extra.any(|exception| exception.locale.is_none() || exception.local || exception.locale == locale)
        })
    }
}

/// A set and all that it includes, however indirectly, through the `includes` that `follow` accepts.
pub(crate) fn included(program: &Program, set: SetId, follow: impl Fn(SetId, usize) -> bool) -> Vec<SetId> {
    let (mut found, mut seen, mut next) = (vec![set], HashSet::from([set]), 0);
    while let Some(&outer) = found.get(next) {
        let inner = program.sets[outer].includes.iter().enumerate();
        found.extend(inner.filter(|&(position, &inner)| follow(outer, position) && seen.insert(inner)).map(|it| *it.1));
        next += 1;
    }
    found
}

/// Whether a tiered set of this kind adds to a `risk`.
pub(crate) fn adds_to(kind: SetKind, of: RiskOf) -> bool {
    sources(of).kinds().contains(&kind)
}

fn sources(of: RiskOf) -> Sources {
    match of {
        RiskOf::This | RiskOf::Nodes(_) => Sources::Nodes,
        RiskOf::NodeText(..) | RiskOf::Text(_) => Sources::Words,
        RiskOf::App => Sources::Apps,
    }
}

impl Sources {
    fn kinds(self) -> &'static [SetKind] {
        match self {
            Self::Words => &[SetKind::Keywords],
            Self::Nodes => &[SetKind::Keywords, SetKind::Ids],
            Self::Apps => &[SetKind::Apps],
        }
    }
}

impl Spelling<'_> {
    /// Whether it is in force whenever `narrow` is, and matches the same words wherever that does.
    fn covers(&self, narrow: &Self) -> bool {
        // Across a gap, a wider keyword may end at an earlier word, where an exception cancels it.
        let is_wider = || self.accents.is_none() && !narrow.shape.has_gap() && self.shape.covers(&narrow.shape);
        self.locale == narrow.locale
            && self.local <= narrow.local
            && (!self.whole || narrow.whole && self.shape == narrow.shape)
            && (self.shape == narrow.shape && (self.accents.is_none() || self.accents == narrow.accents) || is_wider())
    }
}

impl<'a> Order<'a> {
    pub fn set_at_least(&mut self, a: At, b: At) -> bool {
        if a.side == b.side {
            return a == b;
        }
        self.claim(Claim::Set, a, b, |order, a, b| {
            let kind = order.programs[a.side].sets[a.id].kind;
            let words = (order.words(a.side, vec![(a.id, Tier::None)]), order.words(b.side, vec![(b.id, Tier::None)]));
            kind == order.programs[b.side].sets[b.id].kind
                && matches!(words, (Some(x), Some(y)) if order.words_at_least(&x, &y))
        })
    }

    pub(super) fn risk_at_least(
        &mut self,
        (a, s, x): (At, RiskOf, Option<Tiered>),
        (b, t, y): (At, RiskOf, Option<Tiered>),
    ) -> bool {
        let looks_at_as_much = match (s, t) {
            (RiskOf::Nodes(x), RiskOf::Nodes(y) | RiskOf::NodeText(y, Field::Label | Field::Id)) => {
                self.at_least(a.to(x), b.to(y))
            }
            (RiskOf::NodeText(x, f), RiskOf::NodeText(y, g)) => f == g && self.at_least(a.to(x), b.to(y)),
            (RiskOf::Text(s), RiskOf::Text(t)) => self.subject_at_least((a, s), (b, t)),
            _ => s == t,
        };
        let (mine, theirs) = (self.programs[a.side], self.programs[b.side]);
        looks_at_as_much
            && match (x, y) {
                _ if a.side == b.side => x == y || x.is_none() && s != RiskOf::App,
                (None | Some(Tiered::AllBut(_)), None | Some(Tiered::AllBut(_))) => {
                    // The claim is known by the lists that are left out, counted from 1.
                    let [x, y] = [x, y].map(|only| if let Some(Tiered::AllBut(list)) = only { list + 1 } else { 0 });
                    self.claim(Claim::Tiers(sources(s)), a.to(x), b.to(y), |order, a, b| {
                        order.tiers_at_least(sources(s), a, b)
                    })
                }
                (Some(Tiered::Set(x)), Some(Tiered::Set(y))) => {
                    mine.sets[x].tier >= theirs.sets[y].tier && self.set_at_least(a.to(x), b.to(y))
                }
                (Some(Tiered::Element(x)), Some(Tiered::Element(y))) => {
                    self.element_at_least(a, &mine.elements[x], b, &theirs.elements[y])
                }
                _ => false,
            }
    }

    fn element_at_least(&mut self, a: At, x: &Element, b: At, y: &Element) -> bool {
        x.tier >= y.tier && self.at_least(a.to(x.condition), b.to(y.condition))
    }

    /// Whether no app has a lower tier on `a`'s side than on `b`'s.
    pub fn app_tiers_at_least(&mut self, a: At, b: At) -> bool {
        self.risk_at_least((a, RiskOf::App, None), (b, RiskOf::App, None))
    }

    fn tiers_at_least(&mut self, sources: Sources, a: At, b: At) -> bool {
        let (mine, theirs) = (Counted::new(self.programs[a.side], a.id), Counted::new(self.programs[b.side], b.id));
        let sets_hold = sources.kinds().iter().all(|&kind| {
            match (self.words(a.side, mine.sets(kind)), self.words(b.side, theirs.sets(kind))) {
                (Some(x), Some(y)) if kind == SetKind::Apps => self.ranking_at_least(&x, &y),
                (Some(x), Some(y)) => self.words_at_least(&x, &y),
                _ => false,
            }
        });
        let namesakes: HashMap<_, _> = mine.elements().map(|element| (&element.declared.name, element)).collect();
        sets_hold
            && theirs.elements().filter(|_| sources == Sources::Nodes).all(|y| {
                let mut candidates = namesakes.get(&y.declared.name).copied().into_iter().chain(mine.elements());
                candidates.any(|x| self.element_at_least(a, x, b, y))
            })
    }

    /// Absent if the sets include one another by too many routes.
    fn words(&mut self, side: usize, sets: Vec<(SetId, Tier)>) -> Option<Vec<Word<'a>>> {
        let program = self.programs[side];
        let mut pending: Vec<_> = sets.into_iter().map(|(id, tier)| (id, tier, Rc::<BTreeSet<_>>::default())).collect();
        let mut words = Vec::new();
        while let Some((id, tier, outer)) = pending.pop() {
            let set = &program.sets[id];
            self.spend(1 + set.entries.len() + outer.len()).then_some(())?;
            let mut exceptions = BTreeSet::clone(&outer);
            exceptions.extend(set.entries.iter().filter(|it| it.except).map(|it| self.spelling(side, set.kind, it)));
            let exceptions = Rc::new(exceptions);
            for entry in set.entries.iter().filter(|entry| !entry.except) {
                let spelling = self.spelling(side, set.kind, entry);
                words.push(Word { text: &entry.text, spelling, tier, exceptions: exceptions.clone() });
            }
            pending.extend(set.includes.iter().map(|&inner| (inner, tier, exceptions.clone())));
        }
        Some(words)
    }

    fn spelling(&mut self, side: usize, kind: SetKind, entry: &'a Entry) -> Spelling<'a> {
        let shape = self.shapes.entry((kind, &entry.text)).or_insert_with(|| Rc::new(Shape::new(kind, &entry.text)));
        Spelling {
            shape: shape.clone(),
            accents: required_accents(entry),
            locale: entry.locale.map(|locale| self.programs[side].locales[locale].as_str()),
            local: entry.local,
            whole: entry.whole,
        }
    }

    fn words_at_least(&mut self, mine: &[Word<'a>], theirs: &[Word<'a>]) -> bool {
        let mut by_shape: HashMap<_, Vec<_>> = HashMap::new();
        for word in mine {
            by_shape.entry((&word.spelling.shape, word.spelling.locale)).or_default().push(word);
        }
        let wide: Vec<_> = mine.iter().filter(|word| word.spelling.shape.may_cover_others()).collect();
        let mut known = Comparisons::new();
        theirs.iter().all(|word| {
            let twins = by_shape.get(&(&word.spelling.shape, word.spelling.locale)).into_iter().flatten();
            twins.chain(&wide).take_while(|_| self.spend(1)).any(|twin| {
                twin.tier >= word.tier
                    && twin.spelling.covers(&word.spelling)
                    && twin.is_cancelled_no_more_than(word, &mut known)
            })
        })
    }

    /// Wherever one of their globs wins, some glob of mine with as high a tier fits too. Any of mine that could
    /// beat that one with a lower tier must be among theirs as well, where it would have won instead.
    fn ranking_at_least(&mut self, mine: &[Word<'a>], theirs: &[Word<'a>]) -> bool {
        let mut known = Comparisons::new();
        let rank = |word: &Word| globs::specificity(word.text);
        let mut fits_wherever = |wide: &Word<'a>, narrow: &Word<'a>| {
            wide.spelling.covers(&narrow.spelling) && wide.is_cancelled_no_more_than(narrow, &mut known)
        };
        let [my_globs, their_globs] = [mine, theirs]
            .map(|words| words.iter().map(|word| ((word.text, word.tier), word)).collect::<HashMap<_, _>>());
        let key = |word: &Word<'a>| (word.text, word.tier);
        let all: Vec<_> = mine.iter().collect();
        let is_new = |word: &&Word<'a>| !their_globs.get(&key(word)).is_some_and(|twin| fits_wherever(twin, word));
        let new: Vec<_> = mine.iter().filter(is_new).collect();
        theirs.iter().all(|winner| {
            // A glob that stays can only be beaten anew by one that is new, which keeps the usual case linear.
            let (anchor, rivals) = if my_globs.get(&key(winner)).is_some_and(|twin| fits_wherever(twin, winner)) {
                (Some(rank(winner)), &new)
            } else {
                let anchors = mine.iter().filter(|anchor| anchor.tier >= winner.tier && fits_wherever(anchor, winner));
                (anchors.map(rank).max(), &all)
            };
            let Some(anchor) = anchor.filter(|_| self.spend(rivals.len())) else { return false };
            let mut rivals = rivals.iter().filter(|rival| {
                rival.tier < winner.tier && rank(rival) > anchor && globs::overlap(rival.text, winner.text)
            });
            rivals.all(|rival| {
                self.spend(theirs.len())
                    && theirs.iter().any(|twin| rank(twin) > rank(winner) && fits_wherever(twin, rival))
            })
        })
    }
}
