//! What the benchmarks do to a screen.

use super::{Action, Flag, Screen};

/// The same screen with a digit added to the middle one of its texts, as when a counter ticks.
pub fn with_one_text_changed(screen: &Screen) -> Screen {
    let texts: Vec<_> = screen.nodes().filter(|node| node.on_screen() && !node.text().is_empty()).collect();
    let changed = texts.get(texts.len() / 2).map(|node| (node.index(), format!("{} 2", node.text())));
    let mut builder = Screen::builder(screen.app());
    builder.activity(screen.activity());
    screen.display().into_iter().for_each(|(width, height)| builder.display(width, height));
    if !screen.windows_ordered() {
        builder.windows_unordered();
    }
    let mut depth = 0;
    for node in screen.nodes() {
        (node.depth()..depth).for_each(|_| builder.close());
        let mut spec = node.spec();
        spec.text = changed.as_ref().filter(|(index, _)| *index == node.index()).map_or(spec.text, |(_, text)| text);
        builder.open(&spec);
        depth = node.depth() + 1;
    }
    builder.finish()
}

/// A tap on the last clickable node, which is often the button that a form or a dialog leads to.
pub fn tap_on_last_control(screen: &Screen) -> Action {
    let control = screen.nodes().rfind(|node| node.on_screen() && node.has(Flag::Clickable));
    let (x, y) = control.map_or((0, 0), |node| node.bounds().center());
    Action::tap(x, y)
}
