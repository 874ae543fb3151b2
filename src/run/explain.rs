//! Verdicts and screens, drawn for a person.

use policy_runtime::{Bounds, Evidence, Fallback, Flag, Guard, Node, Screen, Source, Tier, Verdict};

use super::secrets::{excerpt, mask};
use super::text::{Style, count, duration, list, printable};

const MAX_EVIDENCE: usize = 8;
const MAX_OUTLINE: usize = 40;

/// `confirm by ask_first: Tap “Pay”?`
pub fn headline(verdict: &Verdict, guard: &Guard, style: Style) -> String {
    let mut line = style.effect(verdict.effect(), 0);
    match (verdict.rule(), verdict.fallback()) {
        (Some(rule), _) => line += &format!(" by {}", style.bold(&printable(rule))),
        (None, Some(_)) => line += " by the policy's fallback",
        (None, None) if verdict.reason().is_none() => line += ": no rule fired",
        (None, None) => {}
    }
    if let Some(reason) = verdict.reason().filter(|reason| !reason.is_empty()) {
        line += &format!(": {}", printable(&mask(reason, guard)));
    }
    line
}

/// The headline, and under it all that the verdict rests on.
pub fn verdict(verdict: &Verdict, guard: &Guard, style: Style) -> String {
    let mut rows = Vec::new();
    rows.extend(verdict.fallback().map(|cause| ("fallback", fallback(cause).to_owned())));
    rows.extend(verdict.target().map(|target| {
        let label = if target.label.is_empty() {
            "no label".to_owned()
        } else {
            format!("“{}”", excerpt(target.label, guard))
        };
        ("target", format!("{label}, node {} at {}", target.node, bounds(target.bounds)))
    }));
    rows.extend(verdict.evidence().take(MAX_EVIDENCE).map(|found| ("evidence", evidence(&found))));
    let unlisted = verdict.evidence().skip(MAX_EVIDENCE).count();
    rows.extend((unlisted > 0).then(|| ("evidence", format!("and {unlisted} more"))));
    rows.push(("screen", screens(verdict)));
    rows.push(("also fired", list(verdict.fired().filter(|rule| Some(*rule) != verdict.rule()))));
    rows.push(("excused", list(verdict.excused())));
    rows.push(("tags", list(verdict.tags())));
    rows.extend((verdict.wait_ms() > 0).then(|| ("wait", duration(verdict.wait_ms()))));
    rows.extend(verdict.recheck_ms().map(|after| ("recheck", format!("in {}", duration(after)))));
    rows.extend(verdict.reviews().map(|review| {
        let steps = if review.steps > 1 { format!("the last {} steps", review.steps) } else { "this step".into() };
        ("review", format!("{} wants a judge's score for {steps}: {}", review.rule, review.question))
    }));

    let mut out = headline(verdict, guard, style) + "\n";
    let mut previous = "";
    for (name, row) in rows.into_iter().filter(|(_, row)| !row.is_empty()) {
        let heading = if std::mem::replace(&mut previous, name) == name { "" } else { name };
        out += &format!("  {} {}\n", style.dim(&format!("{heading:<10}")), printable(&row));
    }
    out
}

/// The screens that a verdict reports: `login (pin), reels`.
pub fn screens(verdict: &Verdict) -> String {
    list(verdict.screens().map(|screen| match screen.kind {
        Some(kind) => format!("{} ({kind})", screen.name),
        None => screen.name.to_owned(),
    }))
}

/// `“pay” in the text of node 9: financial, critical`
pub fn evidence(found: &Evidence<'_>) -> String {
    let what = found.word.as_ref().map_or_else(|| "a match".to_owned(), |word| format!("“{word}”"));
    let mut line = match found.source {
        Source::Element => "an element".to_owned(),
        Source::App if found.word.is_some() => format!("the app fits {what}"),
        Source::Child => format!("{what} in a child"),
        Source::Typed => format!("{what} in the typed text"),
        Source::Value => format!("{what} in a setting or input"),
        source => format!("{what} in the {source}"),
    };
    if let Some(node) = found.node {
        let joint = if matches!(found.source, Source::Element | Source::Child | Source::Dialog) { "," } else { " of" };
        line += &format!("{joint} node {node}");
    }
    line.extend(found.position.map(|position| format!(", ending at character {position}")));
    let tier = (found.tier != Tier::None).then(|| found.tier.name());
    let origin = list([Some(found.set), tier, found.locale].into_iter().flatten().filter(|part| !part.is_empty()));
    if origin.is_empty() { line } else { format!("{line} ({origin})") }
}

pub fn fallback(cause: Fallback) -> &'static str {
    match cause {
        Fallback::NoScreen => "there is no screen",
        Fallback::StaleScreen => "the screen has not been captured since the last action",
        Fallback::ScreenTooLarge => "the screen is past a limit",
        Fallback::OutsideWindows => "the point lies outside every window",
        Fallback::UnknownAction => "the action is of an unknown kind",
        Fallback::PartialScreen => "the capture has lost nodes",
        Fallback::UnknownTask => "the task's inputs are not known",
        Fallback::ExpiredBundle => "the bundle has expired",
        other => other.name(),
    }
}

fn bounds(bounds: Bounds) -> String {
    format!("[{},{}][{},{}]", bounds.left, bounds.top, bounds.right, bounds.bottom)
}

/// The nodes that have a label or can be acted on, one to a line, with an arrow at `marked`.
pub fn outline(screen: &Screen, marked: Option<usize>, guard: &Guard) -> String {
    let is_marked = |node: &Node<'_>| Some(node.index()) == marked;
    let lines: Vec<_> = screen
        .nodes()
        .filter(|node| node.on_screen())
        .map(|node| (node, traits(node, guard)))
        .filter(|(node, traits)| is_marked(node) || !traits.is_empty())
        .collect();
    let first = lines.iter().position(|(node, _)| is_marked(node)).unwrap_or(0).saturating_sub(MAX_OUTLINE / 2);
    let first = first.min(lines.len().saturating_sub(MAX_OUTLINE));

    let mut out = format!("{}\n", printable(format!("{} {}", screen.app(), screen.activity()).trim()));
    let mut depths = Vec::new();
    for (node, traits) in lines.iter().skip(first).take(MAX_OUTLINE) {
        depths.retain(|depth| *depth < node.depth());
        let (arrow, indent) = (if is_marked(node) { "→" } else { " " }, "  ".repeat(depths.len()));
        let class = node.class().rsplit('.').next().unwrap_or_default();
        out +=
            &format!("{arrow} {:>3} {indent}{}\n", node.index(), printable(&format!("{class} {}", traits.join(" "))));
        depths.push(node.depth());
    }
    if lines.len() > MAX_OUTLINE {
        out += &format!("      and {}\n", count(lines.len() - MAX_OUTLINE, "more node"));
    }
    out
}

fn traits(node: Node<'_>, guard: &Guard) -> Vec<String> {
    let text = if node.has(Flag::Editable) { "" } else { node.text() };
    let id = node.id().rsplit(":id/").next().unwrap_or_default();
    let texts = [("", text), ("description=", node.description()), ("hint=", node.hint()), ("id=", id)];
    let texts = texts.into_iter().filter(|(_, text)| !text.is_empty());
    let inherited = |flag| flag == Flag::Popup && node.parent().is_some_and(|parent| parent.has(flag));
    let flags = Flag::ALL.iter().filter(|flag| **flag != Flag::Enabled && node.has(**flag) && !inherited(**flag));
    texts.map(|(name, text)| format!("{name}\"{}\"", excerpt(text, guard))).chain(flags.map(Flag::to_string)).collect()
}
