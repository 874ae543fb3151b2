//! Times the shipped policies on real screens, and `std.crawler` on the worst that we can make. Exits 1 if a target is missed.

use std::process::ExitCode;

use clap::Parser;
use policyc::runtime::{Action, Bounds, Bundle, Flag, Guard, NodeSpec, Screen};
use policyc_benches::edit::with_one_text_changed;
use policyc_benches::{
    Options, compile, list_screen, observe_and_check, observe_and_scan, percentile, screens, time, time_after,
};

/// Every limit at once: 50,000 overlapping nodes in chains 512 deep, and 8 MiB of words that match or nearly do.
fn worst_screen() -> Screen {
    let mut builder = Screen::builder("com.example.worst");
    let text = "clear delete pay send löschen 删除 order";
    for index in 0..50_000 {
        let mut node = NodeSpec::new(Bounds::new(0, 0, 1080, 200));
        (node.text, node.description, node.hint, node.id) = (text, text, text, "clear_delete_pay_send_order");
        node.set(Flag::Clickable, index % 512 == 0 || index % 512 > 256);
        builder.open(&node);
        if index % 512 == 511 {
            (0..512).for_each(|_| builder.close());
        }
    }
    builder.finish()
}

/// Each shipped policy's medians, in microseconds.
fn print_policies(screens: &[Screen]) {
    println!("| Policy | Observe | with one text changed | Observe and check a tap | Observe and scan |");
    println!("| --- | ---: | ---: | ---: | ---: |");
    for policy in ["std.assistant", "std.crawler", "std.crawler_pro", "std.focus", "std.sentinel", "std.task"] {
        let guard = &mut Guard::new(&compile(policy, ""));
        let times = screens.iter().map(|screen| {
            [
                time_after(guard, None, |guard| guard.observe(screen, 0)),
                time_after(guard, Some(&with_one_text_changed(screen)), |guard| guard.observe(screen, 0)),
                time_after(guard, None, |guard| observe_and_check(guard, screen)),
                time_after(guard, None, |guard| observe_and_scan(guard, screen)),
            ]
        });
        let times: Vec<_> = times.collect();
        let median = |work: usize| percentile(times.iter().map(|it| it[work]).collect(), 50) / 1e3;
        println!("| `{policy}` | {} |", [0, 1, 2, 3].map(|work| format!("{:.1}", median(work))).join(" | "));
    }
}

fn main() -> ExitCode {
    let (screens, bundle) = (screens(&Options::parse()), compile("std.crawler", ""));
    let mut guard = Guard::new(&bundle);
    let load = time(|| Bundle::load(bundle.as_bytes())) / 1e3;
    let scan = |screen| time_after(&mut guard, None, |guard| observe_and_scan(guard, screen)) / 1e3;
    let scans: Vec<_> = screens.iter().map(scan).collect();
    let median = percentile(scans.clone(), 50);
    // A different screen each time, as in a crawl: caches and branch predictors help less, and earlier texts more.
    let crawl = time(|| screens.iter().map(|screen| observe_and_scan(&mut guard, screen)).sum::<usize>()) / 1e3;

    println!("{} screens, a bundle of {} bytes", screens.len(), bundle.as_bytes().len());
    println!("load: {load:.1} µs (target 100)");
    println!("observe and scan: median {median:.1} µs (target 20), p99 {:.1} µs", percentile(scans.clone(), 99));
    let means = [scans.iter().sum(), crawl].map(|total: f64| total / screens.len() as f64);
    println!("observe and scan: mean {:.1} µs, or {:.1} µs with the screens in turn", means[0], means[1]);
    print_policies(&screens);
    let long_list = list_screen("Files", 16_000, |row| format!("Delete file {row}"));
    for (name, screen) in [("48,000 nodes in a list", long_list), ("the worst screen", worst_screen())] {
        assert!(screen.exceeded().is_none());
        let scan = time_after(&mut guard, None, |guard| observe_and_scan(guard, &screen)) / 1e6;
        println!(
            "{name}: observe and scan {scan:.0} ms, check {:.1} ms",
            time(|| guard.check(&Action::tap(5, 5), 0)) / 1e6
        );
    }
    if load <= 100.0 && median <= 20.0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
