//! Runs policyc and its alternatives side by side, prints the ratios, and exits 1 if a target is missed.

mod engines;
mod matchers;
mod text;

use std::hint::black_box;
use std::process::{Command, ExitCode};

use clap::Parser;
use policyc::runtime::{Bundle, Guard, Screen};
use policyc_benches::{Options, compile, list_screen, observe_and_scan, percentile, screens, time};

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
            Target::TimesBetter(times) => {
                (format!("{:.2}× better", theirs / ours), theirs / ours >= times, format!("{times}×"))
            }
            Target::AtMostTimes(times) => {
                (format!("{:.2}× as long", ours / theirs), ours / theirs <= times, format!("≤ {times}×"))
            }
        };
        self.missed += usize::from(!is_met);
        let ([ours, theirs], result) = ([ours / 1e3, theirs / 1e3], if is_met { "met" } else { "**missed**" });
        println!("| {work} | {against} | {ours:.2} {unit} | {theirs:.2} {unit} | {ratio} | {wanted} | {result} |");
    }
}

fn median<T>(screens: &[Screen], mut work: impl FnMut(&Screen) -> T) -> f64 {
    percentile(screens.iter().map(|screen| time(|| work(screen))).collect(), 50)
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

fn main() -> ExitCode {
    let options = Options::parse();
    let (screens, mut table) = (screens(&options), Table::default());
    println!("Medians over {} screens.\n", screens.len());
    println!(
        "| Work | Against | policyc | Other | Ratio | Target | |\n| --- | --- | ---: | ---: | ---: | ---: | --- |"
    );

    let mut ours = engines::ours();
    for (name, mut peer) in
        [("Rego (`regorus`)", engines::rego()), ("CEL (`cel`)", engines::cel()), ("Cedar", engines::cedar())]
    {
        assert_agreement(name, &screens, &mut ours, &mut peer);
        table.row(
            "judge every control",
            name,
            [median(&screens, &mut ours), median(&screens, peer)],
            "µs",
            Target::TimesBetter(100.0),
        );
    }

    let observing = |count: usize| {
        let mut guard = Guard::new(&matchers::bundle(&text::words(count)));
        median(&screens, |screen| guard.observe(screen, 0))
    };
    for count in [60, 4000] {
        let words = text::words(count);
        let mut guard = Guard::new(&matchers::bundle(&words));
        for (name, mut peer) in
            [("`aho-corasick`", matchers::aho_corasick(&words)), ("`RegexSet`", matchers::regex_set(&words))]
        {
            assert_agreement(name, &screens, &mut |screen| matchers::our_answer(&mut guard, screen), &mut peer);
            table.row(
                &format!("match {count} words"),
                name,
                [observing(count), median(&screens, peer)],
                "µs",
                Target::TimesBetter(1.0),
            );
        }
    }

    let words = text::words(4000);
    let (bundle, patterns) = (matchers::bundle(&words), matchers::spaced(&words));
    let loads = [time(|| Bundle::load(bundle.as_bytes())), time(|| aho_corasick::AhoCorasick::new(&patterns))];
    table.row("load 4000 words", "building `aho-corasick`", loads, "µs", Target::TimesBetter(20.0));

    let mut crawler = Guard::new(&compile("std.crawler", ""));
    let scans = [median(&screens, |screen| observe_and_scan(&mut crawler, screen)), median(&screens, read_bytes)];
    table.row("observe and scan, `std.crawler`", "reading the screen's bytes", scans, "µs", Target::AtMostTimes(40.0));
    let lists = [330, 33].map(|rows| {
        list_screen("Files", rows, |row| format!("{} {row}", ["Delete", "Open", "Photo"][row as usize % 3]))
    });
    let scaled = lists.map(|screen| time(|| observe_and_scan(&mut crawler, &screen)));
    table.row("991 nodes", "100 nodes", scaled, "µs", Target::AtMostTimes(12.0));
    table.row("6000 keywords", "60 keywords", [6000, 60].map(observing), "µs", Target::AtMostTimes(1.5));

    table.row(
        "library size",
        "the smallest engine",
        measured_by("benches/rust/size/run", &options),
        "kB",
        Target::TimesBetter(4.0),
    );
    table.row(
        "from Python, with reading",
        "`lxml` and `re`",
        measured_by("benches/python/run", &options),
        "µs",
        Target::TimesBetter(5.0),
    );
    table.row(
        "from Java, with packing",
        "plain Java",
        measured_by("benches/java/run", &options),
        "µs",
        Target::TimesBetter(3.0),
    );
    if table.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
