//! Fills the `Match` registers from what was found in the texts of a capture and of an action.

use super::findings::Finding;
use super::progress::Progress;
use super::steps::KNOWN;
use super::{Context, Machine, Registers};
use crate::Flag;
use crate::layout::Subject;
use crate::screen::Reach;
use crate::text::matcher::Membership;

impl Registers {
    fn mark(&mut self, progress: &mut Progress, context: &Context<'_>, found: &Finding) {
        let tables = context.tables;
        let Some(set) = tables.sets.get(usize::from(found.member.set)) else { return };
        for index in tables.list(set.matches) {
            match tables.code.get(index).filter(|op| found.satisfies(op)) {
                Some(op) if op.x == Subject::Label as u8 => self.mark_label(context, index, found.owner, found.reach),
                Some(_) => self.put(index, found.owner, 1),
                None => continue,
            }
            progress.wake(index as u32, KNOWN);
        }
    }

    /// A text labels its node. If it reaches so far, it also labels the ancestors up to the nearest clickable one, and
    /// a nameless control that it is drawn on.
    pub(super) fn mark_label(&mut self, context: &Context<'_>, index: usize, node: usize, reach: Reach) {
        self.put(index, node, 1);
        let Some(node) = context.tree.node(node).filter(|_| reach == Reach::Ancestors) else { return };
        let ancestors = core::iter::successors(node.parent(), |it| it.parent().filter(|_| !it.has(Flag::Clickable)));
        for control in ancestors.chain(context.tree.node(node.record.drawn_on.into())) {
            self.put(index, control.index(), control.on_screen().into());
        }
    }
}

impl Machine {
    /// Fills the registers of the capture's matches, which are zero.
    pub(super) fn mark_matches(&mut self, context: &Context<'_>) {
        let Self { registers, findings, progress, .. } = self;
        // Entries of one set often match together, and mark the same.
        let key = |it: &Finding| (it.member.set, it.member.whole, it.owner, it.subject, it.reach, it.is_part);
        findings.elsewhere.truncate(findings.capture_len);
        for findings in [&findings.in_nodes, &findings.elsewhere] {
            let mut last = None;
            for found in findings {
                if last.replace(key(found)) != last {
                    registers.mark(progress, context, found);
                }
            }
        }
    }

    /// Matches what the action types, or its argument.
    pub(super) fn match_action(&mut self, context: &Context<'_>) {
        let Self { registers, matcher, findings, progress, .. } = self;
        let tables = context.tables;
        if tables.meta.action_matches.len == 0 {
            return;
        }
        tables.list(tables.meta.action_matches).for_each(|op| registers.clear(op));
        findings.elsewhere.truncate(findings.capture_len);
        let ([all, piece], [argument, _]) = (context.typed, context.argument);
        let given = [
            (Subject::Typed, all, true),
            (Subject::Typed, piece, false),
            (Subject::Argument, argument, true),
            (Subject::Commands, context.commands, true),
        ];
        for (subject, text, is_all) in given.into_iter().filter(|(_, text, _)| !text.is_empty()) {
            let lookup = progress.steps.lookups.of_subject(subject);
            for member in matcher.sets(tables, lookup, lookup.work, text) {
                let member = Membership { whole: member.whole && is_all, ..*member };
                let found = Finding::new(subject, 0, member);
                registers.mark(progress, context, &found);
                findings.elsewhere.push(found);
            }
        }
    }
}
