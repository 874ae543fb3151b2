//! What the fuzz targets share: whatever loads is also run.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use policyc::runtime::{Action, Bundle, Direction, Event, Guard, Outcome, Place, Screen, Value};

/// A policy that uses the whole language.
pub const POLICY: &str = include_str!("../../tests/conformance/language.policy");

pub static BUNDLE: LazyLock<Bundle> = LazyLock::new(|| compile(POLICY).expect("the conformance policy compiles"));
pub static SCREEN: LazyLock<Screen> = LazyLock::new(|| {
    policyc::read_screen(include_bytes!("../../tests/it/dumps/two_dialogs.xml")).expect("the test dump is readable")
});

pub fn compile(source: &str) -> Option<Bundle> {
    compile_files(&[("fuzz.policy", source)])
}

/// Compiles `fuzz.policy` among these files. Whatever the compiler writes, the runtime must load.
pub fn compile_files(files: &[(&str, &str)]) -> Option<Bundle> {
    let files = BTreeMap::from_iter(files.iter().map(|(name, text)| (name.to_string(), text.to_string())));
    let mut checked = policyc::check("fuzz.policy", &files);
    checked.lint();
    for diagnostic in checked.diagnostics() {
        checked.render(diagnostic, false);
    }
    Some(Bundle::load(checked.build(&Default::default()).ok()?).expect("a built bundle loads"))
}

/// Makes every call of the host API, and reads every answer.
pub fn exercise(guard: &mut Guard, screen: &Screen) {
    let bundle = guard.bundle().clone();
    for value in bundle.values().take(4) {
        let _ = guard.set(value.name, Value::Text("5".into()));
    }
    guard.set_locales(&["fr-CA", "zh_TW"]);
    let point = screen.nodes().last().map_or((0, 0), |node| node.bounds().center());
    let actions = [
        Action::type_text("Pay 4111 1111 1111 1111 删除 now\n"),
        Action::new(Event::LongPress).at(Place::Point(point.0, point.1)),
        Action::scroll(Direction::Down),
        Action::new(Event::Open).with_text("https://m.bank.com/a/../b"),
    ];
    for (action, now) in actions.iter().zip([0, 700, 86_400_001, i64::MAX]) {
        policyc::json::verdict(&guard.observe(screen, now));
        policyc::json::verdict(&guard.check(action, now));
        guard.record(action, Outcome::Performed, now);
    }
    guard.observe(screen, i64::MIN);
    policyc::json::scan(&guard.scan(0));
    policyc::json::status(&guard.status());
    guard.secret_spans("key: 4111 1111 1111 1111");
    guard.away(1);
    guard.restore(&guard.save()).expect("saved state restores");
    std::hint::black_box((bundle.rules().count(), bundle.sets().count(), bundle.word_counts(), bundle.memory_bound()));
}
