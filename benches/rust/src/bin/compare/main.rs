//! Runs policyc and its alternatives side by side, prints the ratios, and exits 1 if a target is missed.

mod engines;
mod matchers;
mod text;

use std::hint::black_box;
use std::process::{Command, ExitCode};

use clap::Parser;
use policyc::runtime::{Bundle, Guard, Screen, Verdict};
use policyc_benches::edit::with_one_text_changed;
use policyc_benches::{
    Options, compile, list_screen, observe_and_check, observe_and_scan, percentile, screens, time, time_after,
};

use Target::{AtMostTimes, TimesBetter};

enum Target {
    TimesBetter(f64),
    AtMostTimes(f64),
}

#[derive(Default)]
struct Table {
    missed: usize,
}

impl Table {
    fn row(&mut self, work: &str, against: &str, [ours, theirs]: [f64; 2], unit: &str, target: Target) {
        let (ratio, is_met, wanted) = match target {
            TimesBetter(times) => {
                (format!("{:.2}× as good", theirs / ours), theirs / ours >= times, format!("{times}×"))
            }
            AtMostTimes(times) => {
                (format!("{:.2}× as long", ours / theirs), ours / theirs <= times, format!("≤ {times}×"))
            }
        };
        self.missed += usize::from(!is_met);
        let ([ours, theirs], result) = ([ours / 1e3, theirs / 1e3], if is_met { "met" } else { "**missed**" });
        println!("| {work} | {against} | {ours:.2} {unit} | {theirs:.2} {unit} | {ratio} | {wanted} | {result} |");
    }
}

/// The two sides take turns on each screen, so that a change in the machine's speed falls on both.
fn medians(screens: &[Screen], mut a: impl FnMut(&Screen) -> f64, mut b: impl FnMut(&Screen) -> f64) -> [f64; 2] {
    let times: (Vec<_>, Vec<_>) = screens.iter().map(|screen| (a(screen), b(screen))).unzip();
    [times.0, times.1].map(|times| percentile(times, 50))
}

/// Times work on a screen that is new to the guard.
fn anew<T>(mut guard: Guard, work: fn(&mut Guard, &Screen) -> T) -> impl FnMut(&Screen) -> f64 {
    move |screen| time_after(&mut guard, None, |guard| work(guard, screen))
}

fn timed<T>(mut work: impl FnMut(&Screen) -> T) -> impl FnMut(&Screen) -> f64 {
    move |screen| time(|| work(screen))
}

fn shipped(policy: &str) -> Guard {
    Guard::new(&compile(policy, ""))
}

fn observe(guard: &mut Guard, screen: &Screen) -> Verdict {
    guard.observe(screen, 0)
}

fn observing(keywords: usize) -> impl FnMut(&Screen) -> f64 {
    anew(Guard::new(&matchers::bundle(&text::words(keywords))), observe)
}

fn assert_agreement(
    name: &str,
    screens: &[Screen],
    ours: &mut dyn FnMut(&Screen) -> Vec<usize>,
    theirs: &mut engines::Judge,
) {
    for (number, screen) in screens.iter().enumerate() {
        assert_eq!(ours(screen), theirs(screen), "{name} disagrees on screen {number}, of {}", screen.app());
    }
    assert!(
        screens.iter().any(|screen| !ours(screen).is_empty()),
        "nothing matched, so agreeing with {name} proves nothing"
    );
}

/// The two numbers on the last line that a script prints.
fn measured_by(script: &str, options: &Options) -> [f64; 2] {
    let output =
        Command::new(script).arg(&options.screens).stderr(std::process::Stdio::inherit()).output().expect(script);
    assert!(output.status.success(), "{script} failed");
    let numbers: Vec<f64> = String::from_utf8_lossy(&output.stdout)
        .lines()
        .last()
        .unwrap()
        .split(' ')
        .map(|n| n.parse().unwrap())
        .collect();
    [numbers[0], numbers[1]]
}

fn read_bytes(screen: &Screen) -> u64 {
    let texts = screen.nodes().flat_map(|node| [node.text(), node.description(), node.hint(), node.id(), node.class()]);
    texts.map(|text| black_box(text).bytes().map(u64::from).sum::<u64>()).sum()
}

fn compare_engines(table: &mut Table, screens: &[Screen]) {
    let mut guard = engines::guard();
    let peers = [("Rego (`regorus`)", engines::rego()), ("CEL (`cel`)", engines::cel()), ("Cedar", engines::cedar())];
    for (name, mut peer) in peers {
        assert_agreement(name, screens, &mut |screen| engines::our_answer(&mut guard, screen), &mut peer);
        let times = medians(screens, anew(engines::guard(), engines::our_answer), timed(peer));
        table.row("judge every control", name, times, "µs", TimesBetter(20.0));
    }
}

fn compare_matchers(table: &mut Table, screens: &[Screen]) {
    for count in [60, 4000] {
        let words = text::words(count);
        let mut guard = Guard::new(&matchers::bundle(&words));
        let peers = [("`aho-corasick`", matchers::aho_corasick(&words)), ("`RegexSet`", matchers::regex_set(&words))];
        for (name, mut peer) in peers {
            assert_agreement(name, screens, &mut |screen| matchers::our_answer(&mut guard, screen), &mut peer);
            let times = medians(screens, observing(count), timed(peer));
            table.row(&format!("match {count} words"), name, times, "µs", TimesBetter(1.0));
        }
    }
    let words = text::words(4000);
    let (bundle, patterns) = (matchers::bundle(&words), matchers::spaced(&words));
    let loads = [time(|| Bundle::load(bundle.as_bytes())), time(|| aho_corasick::AhoCorasick::new(&patterns))];
    table.row("load 4000 words", "building `aho-corasick`", loads, "µs", TimesBetter(20.0));
}

fn compare_growth(table: &mut Table, screens: &[Screen]) {
    let mut crawler = anew(shipped("std.crawler"), observe_and_scan);
    let scans = medians(screens, &mut crawler, timed(read_bytes));
    table.row("observe and scan, `std.crawler`", "reading the screen's bytes", scans, "µs", AtMostTimes(25.0));
    let title = |row: i32| format!("{} {row}", ["Delete", "Open", "Photo"][row as usize % 3]);
    let lists = [330, 33].map(|rows| list_screen("Files", rows, title));
    let scaled = lists.map(|screen| crawler(&screen));
    table.row("991 nodes", "100 nodes", scaled, "µs", AtMostTimes(12.0));
    table.row("6000 keywords", "60 keywords", medians(screens, observing(6000), observing(60)), "µs", AtMostTimes(1.5));
}

fn compare_shipped(table: &mut Table, screens: &[Screen]) {
    for policy in ["std.assistant", "std.crawler"] {
        let mut guard = shipped(policy);
        let after_change = |screen: &Screen| {
            time_after(&mut guard, Some(&with_one_text_changed(screen)), |guard| observe(guard, screen))
        };
        let times = medians(screens, after_change, anew(shipped(policy), observe));
        table.row(&format!("observe with one text changed, `{policy}`"), "a new screen", times, "µs", TimesBetter(3.0));
    }
    let [task, assistant] = ["std.task", "std.assistant"].map(|policy| anew(shipped(policy), observe_and_check));
    table.row(
        "observe and check, `std.task`",
        "`std.assistant`",
        medians(screens, task, assistant),
        "µs",
        AtMostTimes(1.5),
    );
}

fn main() -> ExitCode {
    let options = Options::parse();
    let (screens, mut table) = (screens(&options), Table::default());
    println!("{} screens\n", screens.len());
    println!("| Work | Against | policyc | Other | Ratio | Target | |");
    println!("| --- | --- | ---: | ---: | ---: | ---: | --- |");
    compare_engines(&mut table, &screens);
    compare_matchers(&mut table, &screens);
    compare_growth(&mut table, &screens);
    compare_shipped(&mut table, &screens);
    for (work, against, script, unit, times) in [
        ("library size", "the smallest engine", "benches/rust/size/run", "KB", 4.0),
        ("from Python, with reading", "`lxml` and `re`", "benches/python/run", "µs", 5.0),
        ("one tap from Java, with packing", "plain Java", "benches/java/run", "µs", 0.5),
    ] {
        table.row(work, against, measured_by(script, &options), unit, TimesBetter(times));
    }
    if table.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
