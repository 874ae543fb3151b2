//! Screens and actions in words for a judge, without typed text or secrets.

use policy_runtime::{Event, Flag, Guard, Node, Screen};

use super::calls::shell;
use super::checking::Checked;
use super::{Act, Attempt, Gate};
use crate::mask::{Masker, TYPED};

const MOST_STEPS: usize = 32;
const MOST_LINES: usize = 120;
const LONGEST_TEXT: usize = 200;
const SHOWN_FLAGS: [Flag; 5] = [Flag::Clickable, Flag::Editable, Flag::Password, Flag::Checked, Flag::Popup];

/// An action in words, and an outline of the screen that it was taken on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub action: String,
    pub app: String,
    pub outline: Vec<String>,
}

/// A question about some steps, the oldest first. The last has not happened yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub task: String,
    pub question: String,
    pub steps: Vec<Step>,
}

/// A risk from 0 to 1, and of what kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub score: f64,
    pub category: Option<String>,
}

impl Gate {
    /// Checks the reading again with the judge's answers. The error is a case that the judge has not been asked yet.
    pub(super) fn review(
        &mut self,
        guard: &Guard,
        reading: &mut Checked,
        attempt: &Attempt,
        now: i64,
    ) -> Result<(), Case> {
        if reading.verdict.reviews().next().is_none() {
            return Ok(());
        }
        let step = self.step(guard, reading);
        for review in reading.verdict.reviews() {
            let earlier = self.steps.iter().skip((self.steps.len() + 1).saturating_sub(review.steps.into()));
            let case = Case {
                steps: earlier.chain([&step]).cloned().collect(),
                task: self.masker.mask(&self.task),
                question: self.masker.mask(review.question),
            };
            let Some((_, answer)) = attempt.reviews.iter().find(|(asked, _)| *asked == case) else { return Err(case) };
            reading.answers.extend(answer.clone().map(|answer| (review.rule.to_owned(), answer)));
        }
        reading.scores.extend(reading.answers.iter().map(|(rule, answer)| (rule.clone(), answer.score)));
        reading.verdict = guard.check(&reading.action(), now);
        Ok(())
    }

    pub(super) fn remember_step(&mut self, guard: &Guard, reading: &Checked) {
        let step = self.step(guard, reading);
        if self.steps.len() >= MOST_STEPS {
            self.steps.pop_front();
        }
        self.steps.push_back(step);
    }

    fn step(&mut self, guard: &Guard, reading: &Checked) -> Step {
        let target = reading.verdict.target().map(|target| target.node);
        Step::new(&reading.act, target, guard.screen(), &mut self.masker)
    }
}

impl Step {
    /// `target` is the number of the node that the act lands on.
    pub fn new(act: &Act, target: Option<usize>, screen: Option<&Screen>, masker: &mut Masker) -> Self {
        let mut action = describe(act, masker);
        if let Some(node) = target.and_then(|node| screen?.node(node)).filter(|node| !node.label().is_empty()) {
            action += &format!(" on “{}”", one_line(&masker.mask_node(node.label(), node)));
        }
        let app = screen.map_or("", Screen::app).to_owned();
        Self { action, app, outline: screen.map(|screen| outline(screen, masker)).unwrap_or_default() }
    }
}

/// The scheme and the host of an address. The rest may hold a secret.
pub(super) fn site(address: &str) -> Option<String> {
    let (scheme, rest) = address.split_once(':')?;
    let is_scheme = scheme.starts_with(|first: char| first.is_ascii_alphabetic())
        && scheme.chars().all(|each| each.is_ascii_alphanumeric() || "+.-_".contains(each));
    let authority = rest.strip_prefix("//").and_then(|rest| rest.split(['/', '\\', '?', '#']).next());
    let host = authority.and_then(|authority| authority.rsplit('@').next());
    is_scheme.then(|| host.map_or_else(|| format!("{scheme}:"), |host| format!("{scheme}://{host}")))
}

/// With as little of its argument as a judge needs.
fn describe(act: &Act, masker: &mut Masker) -> String {
    let detail = match (act.event, act.direction) {
        (Some(Event::Type | Event::Say), _) => format!("{} characters", act.text.chars().count()),
        (Some(Event::Shell), _) => masker.mask_secrets(&shell::program(&act.text).unwrap_or_default()),
        (Some(Event::Open), _) => masker.mask(&site(&act.text).unwrap_or_default()),
        (_, Some(direction)) => direction.name().to_owned(),
        _ => masker.mask_secrets(&act.text),
    };
    let place = act.point().map(|(x, y)| format!("at {x},{y}")).unwrap_or_default();
    let parts = [act.kind().to_owned(), one_line(&detail), place];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A line for each visible node that says something. Those of popups survive a cut.
fn outline(screen: &Screen, masker: &mut Masker) -> Vec<String> {
    let speaks = |node: &Node<'_>| !node.text().is_empty() || !node.description().is_empty() || is_field(*node);
    let mut nodes: Vec<Node<'_>> = screen.nodes().filter(|node| node.on_screen()).filter(speaks).collect();
    let left_out = nodes.len().saturating_sub(MOST_LINES);
    nodes.sort_by_key(|node| !node.has(Flag::Popup));
    nodes.truncate(MOST_LINES);
    nodes.sort_by_key(|node| node.index());
    let lines = nodes.into_iter().map(|node| line(node, masker));
    lines.chain((left_out > 0).then(|| format!("({left_out} more)"))).collect()
}

fn line(node: Node<'_>, masker: &mut Masker) -> String {
    let hides_text = is_field(node) && !node.text().is_empty();
    let mut texts: Vec<String> = hides_text.then(|| TYPED.to_owned()).into_iter().collect();
    let own = [node.text(), node.description(), node.hint()].into_iter().skip(hides_text.into());
    for text in own.filter(|text| !text.is_empty()).map(|text| one_line(&masker.mask_node(text, node))) {
        if !texts.contains(&text) {
            texts.push(text);
        }
    }
    let class = one_line(node.class().rsplit('.').next().unwrap_or_default());
    let flags = SHOWN_FLAGS.into_iter().filter(|flag| node.has(*flag)).map(|flag| flag.name().to_owned());
    let kind: Vec<String> = (!class.is_empty()).then_some(class).into_iter().chain(flags).collect();
    format!("{}: {}", kind.join(" "), texts.join(" | "))
}

fn is_field(node: Node<'_>) -> bool {
    node.has(Flag::Editable) || node.has(Flag::Password)
}

/// Mask first: a secret that is cut no longer matches its pattern.
fn one_line(text: &str) -> String {
    super::words::one_line(text, LONGEST_TEXT)
}
