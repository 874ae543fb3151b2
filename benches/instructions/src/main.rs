//! `policyc-instructions WORK BUNDLE SCREENS…` does one kind of work on each screen, and prints how many there were.
//!
//! The files hold a native screen or a trace's event on each line. Only what runs inside `counted` is measured.

mod edit;
#[path = "../../../tests/conformance/replay/src/native.rs"]
mod native;

use std::error::Error;
use std::hint::black_box;
use std::{env, fs, thread};

use policy_runtime::{Action, Bundle, Flag, Guard, Screen};
use serde_json::Value as Json;

/// The yields mark it for `qemu_counter.rs`, and its name for `valgrind --tool=callgrind --toggle-collect='*::counted'`.
#[inline(never)]
fn counted(work: &mut dyn FnMut()) {
    thread::yield_now();
    work();
    thread::yield_now();
}

fn read_screens(paths: &[String]) -> Result<Vec<Screen>, Box<dyn Error>> {
    let mut screens = Vec::new();
    for path in paths {
        for line in serde_json::Deserializer::from_slice(&fs::read(path)?).into_iter::<Json>() {
            let line = line?;
            let screen = line.get("screen").unwrap_or(&line);
            screens.extend(screen.get("windows").map(|_| native::screen(screen)));
        }
    }
    Ok(screens)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [work, bundle, paths @ ..] = &arguments[..] else { return Err("usage: WORK BUNDLE SCREENS…".into()) };
    let mut guard = Guard::new(&Bundle::load(fs::read(bundle)?)?);
    let screens = read_screens(paths)?;
    for screen in &screens {
        // Nothing of the screen before is there to be reused.
        guard.away(0);
        if work == "change" {
            guard.observe(&edit::with_one_text_changed(screen), 0);
        }
        let tap = edit::tap_on_last_control(screen);
        let after_observing: &dyn Fn(&Guard) = match work.as_str() {
            "observe" | "change" => &|_| {},
            "check" => &|guard| drop(black_box(guard.check(&tap, 0))),
            "scan" => &|guard| drop(black_box(guard.scan(0))),
            _ => return Err("WORK is observe, change, check or scan".into()),
        };
        counted(&mut || {
            black_box(guard.observe(screen, 0));
            after_observing(&guard);
        });
    }
    println!("{}", screens.len());
    Ok(())
}
