//! The names by which hosts and verdicts know declarations, where two files use the same one.

use std::collections::{HashMap, HashSet};

use super::checker::Checker;
use super::names::Space;
use super::program::{Declared, Program};
use crate::diagnostic::Span;

impl Checker<'_> {
    /// The declaration that the root means keeps the plain name, so a library can grow without renaming its
    /// users' things. But one under a lock keeps it first: else an importer could take over a locked rule's input.
    /// Before either, a name that a shipped file has gained leaves every older one as it was.
    pub(super) fn settle_host_names(&mut self) {
        let mut program = std::mem::take(&mut self.program);
        let Program { sets, patterns, elements, screens, lets, tallies, memories, values, rules, .. } = &mut program;
        let lockers: HashSet<_> = self.locks.iter().map(|(span, _)| span.file).collect();
        let locks_over = |span: Span| lockers.iter().filter(|&&file| self.names.reaches(file, span.file)).count();

        let sets = sets.iter_mut().map(|it| &mut it.declared).filter(|declared| !declared.name.is_empty());
        self.settle(Space::Values, sets.chain(patterns.iter_mut().map(|it| &mut it.declared)), |_| 0);
        self.settle(Space::Values, elements.iter_mut().map(|it| &mut it.declared), |_| 0);
        self.settle(Space::Values, screens.iter_mut().map(|it| &mut it.declared), |_| 0);
        self.settle(Space::Values, lets.iter_mut().map(|it| &mut it.declared), |_| 0);
        self.settle(Space::Values, tallies.iter_mut().map(|it| &mut it.declared), locks_over);
        self.settle(Space::Values, memories.iter_mut().map(|it| &mut it.declared), |_| 0);
        self.settle(Space::Values, values.iter_mut().map(|it| &mut it.declared), locks_over);
        self.settle(Space::Rules, rules.iter_mut().map(|it| &mut it.declared), locks_over);
        self.program = program;
    }

    fn settle<'d>(
        &self,
        space: Space,
        list: impl Iterator<Item = &'d mut Declared>,
        locks_over: impl Fn(Span) -> usize,
    ) {
        let mut by_name: HashMap<String, Vec<&mut Declared>> = HashMap::new();
        for declared in list {
            by_name.entry(declared.name.clone()).or_default().push(declared);
        }
        for (name, mut rivals) in by_name.into_iter().filter(|(_, rivals)| rivals.len() > 1) {
            rivals.sort_by_key(|rival| self.names.gained.contains(&rival.span));
            let from_root = self.names.visible(0, space, &name);
            let is_older = |span: Span| !self.names.gained.contains(&span);
            let claim =
                |span: Span| (is_older(span), locks_over(span), from_root.iter().any(|symbol| symbol.span == span));
            let claims: Vec<_> = rivals.iter().map(|rival| claim(rival.span)).collect();
            let best = claims.iter().max().filter(|&best| claims.iter().filter(|&claim| claim == best).count() == 1);
            let mut taken = HashMap::new();
            for (rival, _) in rivals.into_iter().zip(&claims).filter(|(_, claim)| Some(*claim) != best) {
                let stem = self.names.stem(rival.span.file);
                let uses = taken.entry(stem).and_modify(|uses| *uses += 1).or_insert(1);
                rival.name = if *uses == 1 { format!("{stem}.{name}") } else { format!("{stem}-{uses}.{name}") };
            }
        }
    }
}
