//! What the benchmarks share: screens, bundles and a timer.

#[path = "../../instructions/src/edit.rs"]
pub mod edit;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use policyc::runtime::{Action, Bounds, Bundle, Flag, Guard, NodeSpec, Screen, Verdict};

#[derive(Parser)]
pub struct Options {
    /// A folder of screen dumps; other files in it are skipped.
    #[arg(long, default_value = "examples/screens")]
    pub screens: PathBuf,
}

pub fn screens(options: &Options) -> Vec<Screen> {
    let files = walkdir::WalkDir::new(&options.screens).sort_by_file_name().into_iter().flatten();
    let screens: Vec<_> =
        files.filter_map(|file| policyc::read_screen(&std::fs::read(file.path()).ok()?).ok()).collect();
    assert!(!screens.is_empty(), "no screens in {}", options.screens.display());
    screens
}

/// `root` is a shipped name, or `bench.policy` for `source`.
pub fn compile(root: &str, source: &str) -> Bundle {
    let checked = policyc::check(root, &BTreeMap::from([("bench.policy".to_string(), source.to_string())]));
    let errors: String = checked.diagnostics().iter().map(|error| checked.render(error, false)).collect();
    Bundle::load(checked.build(&Default::default()).expect(&errors)).expect("a built bundle loads")
}

/// Nanoseconds for one call: the fastest of five batches of about 0.2 ms, since noise only ever adds.
pub fn time<T>(mut work: impl FnMut() -> T) -> f64 {
    let mut batch = |calls: u32| {
        let start = Instant::now();
        (0..calls).for_each(|_| drop(black_box(work())));
        start.elapsed().as_nanos() as f64 / f64::from(calls)
    };
    batch(1);
    let calls = (200_000.0 / batch(1).max(20.0)).ceil() as u32;
    (0..5).map(|_| batch(calls)).fold(f64::MAX, f64::min)
}

/// Nanoseconds for one call on a guard that has just seen `before`, or else nothing that it could reuse. The fastest of
/// the calls that fit a millisecond, and of five at least.
pub fn time_after<T>(guard: &mut Guard, before: Option<&Screen>, mut work: impl FnMut(&mut Guard) -> T) -> f64 {
    let (first_start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 5 || first_start.elapsed().as_millis() < 1 {
        guard.away(0);
        before.into_iter().for_each(|screen| drop(guard.observe(screen, 0)));
        let start = Instant::now();
        drop(black_box(work(guard)));
        times.push(start.elapsed().as_nanos() as f64);
    }
    percentile(times, 0)
}

pub fn percentile(mut times: Vec<f64>, percent: usize) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() * percent / 100).min(times.len() - 1)]
}

/// Observes a screen and checks a tap on its last control.
pub fn observe_and_check(guard: &mut Guard, screen: &Screen) -> Verdict {
    black_box(guard.observe(screen, 0));
    guard.check(&edit::tap_on_last_control(screen), 0)
}

/// Observes a screen and judges all its controls. Returns how many may not be tapped.
pub fn observe_and_scan(guard: &mut Guard, screen: &Screen) -> usize {
    black_box(guard.observe(screen, 0));
    guard.scan(0).controls.iter().filter(|control| !control.verdict.effect().goes_ahead()).count()
}

/// A list of rows, each with a title and a button: three nodes a row.
pub fn list_screen(title: &str, rows: i32, text: impl Fn(i32) -> String) -> Screen {
    let mut builder = Screen::builder("com.example.list");
    let mut add = |top: i32, bottom: i32, text: &str, flag: Flag, closes: usize| {
        let mut node = NodeSpec::new(Bounds::new(0, top, 1080, bottom));
        (node.text, node.id, node.class) = (text, "com.example.list:id/row_item", "android.widget.TextView");
        node.set(flag, true);
        builder.open(&node);
        (0..closes).for_each(|_| builder.close());
    };
    add(0, rows * 100, title, Flag::Scrollable, 0);
    for row in 0..rows {
        add(row * 100, row * 100 + 100, "", Flag::Clickable, 0);
        add(row * 100, row * 100 + 50, &text(row), Flag::Enabled, 1);
        add(row * 100 + 50, row * 100 + 100, "More options", Flag::Clickable, 2);
    }
    builder.finish()
}
