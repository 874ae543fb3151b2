//! Counts allocations: none once warm, and a flat history over ten million events. Exits 1 otherwise.

use std::alloc::System;
use std::process::ExitCode;

use clap::Parser;
use policyc::runtime::{Action, Direction, Effect, Guard, Outcome, Screen};
use policyc_benches::{Options, compile, list_screen, screens};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The allowing calls that a warm guard made, and how many of them allocated.
fn warm_allocations(policy: &str, screens: &[Screen]) -> (usize, usize) {
    let (mut guard, mut now) = (Guard::new(&compile(policy, "")), 0);
    let (mut calls, mut allocating) = (0, 0);
    for is_warm in [false, false, true] {
        for screen in screens {
            let taps = screen.nodes().map(|node| node.bounds().center()).map(|(x, y)| Some(Action::tap(x, y)));
            for action in [None, Some(Action::type_text("héllo there"))].into_iter().chain(taps) {
                now += 60_000;
                let region = Region::new(ALLOCATOR);
                let verdict = match &action {
                    Some(action) => guard.check(action, now),
                    None => guard.observe(screen, now),
                };
                let change = region.change();
                // A question for a judge is a string, so a verdict that asks one is not a plain `allow`.
                if is_warm && verdict.effect() == Effect::Allow && verdict.reviews().next().is_none() {
                    calls += 1;
                    allocating += usize::from(change.allocations + change.reallocations > 0);
                }
            }
        }
    }
    (calls, allocating)
}

/// The bytes that a guard holds after each million events on ever new screens, and its bound.
fn history_sizes() -> (Vec<usize>, usize) {
    let bundle = compile("std.crawler", "");
    let mut sizes = Vec::with_capacity(10);
    let region = Region::new(ALLOCATOR);
    let mut guard = Guard::new(&bundle);
    let actions = [Action::tap(5, 5), Action::scroll(Direction::Down), Action::type_text("some words")];
    for round in 1..=1_000_000i64 {
        let title: String = round.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')).collect();
        let screen = list_screen(&title, 1, |_| "Row".into());
        for step in 0..5 {
            guard.observe(&screen, round * 10 + step);
            let outcome = if step == 3 { Outcome::Skipped } else { Outcome::Performed };
            guard.record(&actions[step as usize % 3], outcome, round * 10 + step);
        }
        if round % 100_000 == 0 {
            let change = region.change();
            sizes.push(change.bytes_allocated - change.bytes_deallocated);
        }
    }
    (sizes, bundle.memory_bound())
}

fn main() -> ExitCode {
    let (screens, mut holds) = (screens(&Options::parse()), true);
    for policy in ["std.crawler", "std.assistant", "std.focus", "std.sentinel"] {
        let (calls, allocating) = warm_allocations(policy, &screens);
        println!("{policy}: {allocating} of {calls} warm calls that allow allocated");
        holds &= calls > 0 && allocating == 0;
    }
    let (sizes, bound) = history_sizes();
    println!("bytes held after each million events: {sizes:?}; the bound is {bound}");
    holds &= sizes.iter().all(|size| *size <= bound && *size <= sizes[0] + sizes[0] / 20);
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
