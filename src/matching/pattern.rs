//! Compiles each pattern to a small automaton of its own; merged, they would explode.

use std::collections::{BTreeSet, HashMap};

use policy_runtime::layout::{Checksum, LONGEST_CHECKED_MATCH, PatternRecord};
use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::ast::{self, Ast, ClassPerl, ClassPerlKind, ClassSetItem};
use regex_syntax::hir::{Hir, Look};

use crate::diagnostic::{Diagnostic, Span};

const MOST_BYTES: usize = 1 << 20;
/// Folding the case of one large Unicode class takes milliseconds, before any automaton is measured.
const MOST_WRITTEN_BYTES: usize = 2048;

/// A regular expression as it was written.
pub struct Source<'a> {
    pub regex: &'a str,
    pub span: Span,
    pub check: Option<Checksum>,
}

/// Finds `\d \w \s \b \B`, to spell them in ASCII while `.` and the rest still take whole characters.
#[derive(Default)]
struct AsciiEdits(Vec<(ast::Span, String)>);

impl AsciiEdits {
    fn class(&mut self, class: &ClassPerl) {
        let name = match class.kind {
            ClassPerlKind::Digit => "digit",
            ClassPerlKind::Space => "space",
            ClassPerlKind::Word => "word",
        };
        self.0.push((class.span, format!("[{}[:{name}:]]", if class.negated { "^" } else { "" })));
    }
}

impl ast::Visitor for AsciiEdits {
    type Output = Vec<(ast::Span, String)>;
    type Err = std::convert::Infallible;

    fn finish(self) -> Result<Self::Output, Self::Err> {
        Ok(self.0)
    }

    fn visit_pre(&mut self, ast: &Ast) -> Result<(), Self::Err> {
        match ast {
            Ast::ClassPerl(class) => self.class(class),
            Ast::Assertion(assertion) => self.0.push((assertion.span, format!("(?-u:{ast})"))),
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), Self::Err> {
        if let ClassSetItem::Perl(class) = item {
            self.class(class);
        }
        Ok(())
    }
}

fn parse(regex: &str) -> Result<Hir, String> {
    let tree = ast::parse::ParserBuilder::new()
        .nest_limit(128)
        .build()
        .parse(regex)
        .map_err(|error| error.kind().to_string())?;
    let Ok(edits) = ast::visit(&tree, AsciiEdits::default());
    let (mut ascii, mut copied) = (String::new(), 0);
    for (span, replacement) in edits {
        ascii.extend([&regex[copied..span.start.offset], &replacement]);
        copied = span.end.offset;
    }
    ascii.push_str(&regex[copied..]);
    regex_syntax::ParserBuilder::new().utf8(false).build().parse(&ascii).map_err(|error| match error {
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        _ => "it is nested too deeply".into(),
    })
}

/// The record, without its name, and its table. With `whole` it must fit the whole text.
pub fn compile(pattern: &Source<'_>, whole: bool) -> Result<(PatternRecord, Vec<u8>), Box<Diagnostic>> {
    let error = |code, message: String, help: &str| Box::new(Diagnostic::error(code, pattern.span, message, help));
    if pattern.regex.len() > MOST_WRITTEN_BYTES {
        let help = "put words in `keywords`, or split it into several patterns";
        return Err(error("limit", "this pattern is past the limit of 2,048 bytes".into(), help));
    }
    let hir = parse(pattern.regex).map_err(|cause| {
        let help = "patterns are regular expressions without look-around or back-references";
        error("bad_pattern", format!("this pattern is not valid: {cause}"), help)
    })?;
    if hir.properties().minimum_len() == Some(0) {
        return Err(error(
            "bad_pattern",
            "this pattern can match without any text".into(),
            "use `+` in place of `*` or `?`",
        ));
    }
    let has_checksum = pattern.check.is_some_and(|check| check != Checksum::Anchored);
    if has_checksum && hir.properties().maximum_len().is_none_or(|len| len > LONGEST_CHECKED_MATCH) {
        let message = format!("a pattern with `check` must match at most {LONGEST_CHECKED_MATCH} bytes");
        return Err(error("bad_pattern", message, "give each repetition a bound, as in `{13,19}`"));
    }
    let hir = if whole { Hir::concat(vec![Hir::look(Look::Start), hir, Hir::look(Look::End)]) } else { hir };
    tabulate(&hir, pattern.check).ok_or_else(|| {
        let help = "shorten counted repetitions, use ASCII classes, or split it into several patterns";
        error("limit", "this pattern is past the limit of 1 MiB for its automaton".into(), help)
    })
}

fn tabulate(hir: &Hir, check: Option<Checksum>) -> Option<(PatternRecord, Vec<u8>)> {
    let nfa_config = thompson::Config::new().utf8(false).which_captures(thompson::WhichCaptures::None);
    let nfa = thompson::Compiler::new()
        .configure(nfa_config.nfa_size_limit(Some(2 * MOST_BYTES)))
        .build_from_hir(hir)
        .ok()?;
    let (start_kind, anchored, match_kind) = match check {
        Some(_) => (StartKind::Anchored, Anchored::Yes, MatchKind::All),
        None => (StartKind::Unanchored, Anchored::No, MatchKind::LeftmostFirst),
    };
    let config = dense::Config::new().start_kind(start_kind).match_kind(match_kind).accelerate(false);
    let config = config.dfa_size_limit(Some(4 * MOST_BYTES)).determinize_size_limit(Some(8 * MOST_BYTES));
    let dfa = dense::Builder::new().configure(config).build_from_nfa(&nfa).ok()?;

    let classes: Vec<u8> = (0..=255).map(|byte| dfa.byte_classes().get(byte)).collect();
    let mut samples: Vec<u8> = (0..=255).collect();
    samples.dedup_by_key(|byte| classes[usize::from(*byte)]);
    // Without a checksum the first match ends the search, so the states beyond it are not needed.
    let row = |state| {
        let nexts = samples.iter().map(|byte| dfa.next_state(state, *byte)).chain([dfa.next_eoi_state(state)]);
        nexts.map(|next| if check.is_none() && dfa.is_match_state(state) { state } else { next }).collect::<Vec<_>>()
    };
    let start_after = |before| dfa.start_state(&start::Config::new().anchored(anchored).look_behind(before)).ok();
    let starts = [None, Some(b'a'), Some(b'\n'), Some(b'\r'), Some(b' ')]
        .into_iter()
        .map(start_after)
        .collect::<Option<Vec<_>>>()?;

    let (mut states, mut pending) = (BTreeSet::new(), starts.clone());
    while let Some(state) = pending.pop() {
        if !dfa.is_dead_state(state) && states.insert((dfa.is_match_state(state), state)) {
            pending.extend(row(state));
        }
    }
    let columns = samples.len() + 1;
    if (states.len() + 1) * columns * 2 > MOST_BYTES || states.len() >= usize::from(u16::MAX) {
        return None;
    }
    let numbers: HashMap<_, u16> = states.iter().map(|(_, state)| *state).zip(1..).collect();
    let number = |state| numbers.get(&state).copied().unwrap_or(0);
    let rows = std::iter::repeat_n(0, columns).chain(states.iter().flat_map(|(_, state)| row(*state)).map(number));
    let record = PatternRecord {
        columns: (columns as u16).into(),
        first_match: (states.iter().filter(|(is_match, _)| !is_match).count() as u16 + 1).into(),
        starts: std::array::from_fn(|context| number(starts[context]).into()),
        check: check.unwrap_or(Checksum::Unchecked) as u8,
        ..PatternRecord::default()
    };
    Some((record, classes.iter().copied().chain(rows.flat_map(u16::to_le_bytes)).collect()))
}
