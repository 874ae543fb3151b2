//! Lowers each `let` after those that it uses, without recursion, since a chain of them may be any length.

use super::Term;
use crate::check::checker::Checker;
use crate::check::program::{Declared, Let};
use crate::syntax::ast;

pub struct LetBinding<'a> {
    declared: Declared,
    export: bool,
    syntax: &'a ast::Expr,
    state: State,
}

enum State {
    Fresh,
    /// Waiting for others. To meet it again is to have gone round a circle.
    Open,
    Done(Option<Term>),
}

impl<'a> LetBinding<'a> {
    pub fn new(declared: Declared, export: bool, syntax: &'a ast::Expr) -> Self {
        Self { declared, export, syntax, state: State::Fresh }
    }
}

impl Checker<'_> {
    pub(in crate::check) fn lower_lets(&mut self) {
        let mut pending: Vec<_> = (0..self.lets.len()).rev().collect();
        // The lets that are open, each waiting for the next.
        let mut chain = Vec::new();
        while let Some(&id) = pending.last() {
            match self.lets[id].state {
                State::Done(_) => {
                    pending.pop();
                    continue;
                }
                State::Fresh => chain.push(id),
                State::Open => {}
            }
            self.lets[id].state = State::Open;
            let (term, awaited) = self.attempt(id);
            match awaited.iter().find(|&&other| matches!(self.lets[other].state, State::Open)) {
                Some(start) if !self.has_enough_errors() => {
                    let ring = chain.iter().skip_while(|&step| step != start);
                    let ring: Vec<_> = ring.map(|&step| self.lets[step].declared.clone()).collect();
                    let help = "the language has no recursion; an import's name is reached as in `danger.stake`";
                    self.report_cycle(&ring, help);
                }
                None if !awaited.is_empty() => {
                    pending.extend(awaited);
                    continue;
                }
                _ => {}
            }
            chain.pop();
            self.finish(id, term);
        }
    }

    /// Lowers a `let`, unless it needs others first: then it gives those, and leaves no trace.
    fn attempt(&mut self, id: usize) -> (Option<Term>, Vec<usize>) {
        let (mark, diagnostics) = (self.mark(), self.diagnostics.len());
        self.file = self.lets[id].declared.span.file;
        let term = self.term(self.lets[id].syntax);
        if self.awaited_lets.is_empty() {
            return (term, Vec::new());
        }
        self.rewind(mark);
        self.diagnostics.truncate(diagnostics);
        (None, std::mem::take(&mut self.awaited_lets))
    }

    fn finish(&mut self, id: usize, term: Option<Term>) {
        let LetBinding { declared, export, .. } = &self.lets[id];
        match term {
            Some(Term::Value(value)) if !self.per_node[value] => {
                self.program.lets.push(Let { declared: declared.clone(), export: *export, value });
            }
            Some(_) if *export => {
                let message = format!("`{}` is not one value that a host can read", declared.name);
                let help = "export a condition, a number, a duration, a time or a tier; for nodes, `export element`";
                self.complain("bad_export", declared.span, message, help);
            }
            _ => {}
        }
        self.lets[id].state = State::Done(term);
    }

    pub(super) fn let_value(&mut self, id: usize) -> Option<Term> {
        if let State::Done(term) = &self.lets[id].state {
            return term.clone();
        }
        self.awaited_lets.push(id);
        None
    }
}
