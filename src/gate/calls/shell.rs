//! Commands for the device's shell. `input tap` is a tap, however it is sent.

use base64::Engine;
use policy_runtime::Event;
use policy_runtime::shell::{self, Step, Word, plain_words};

use super::gestures::{drag, in_sequence, stroke};
use super::keys;
use crate::gate::{Act, Point};

/// Programs that neither touch the screen nor run other programs, so that a policy's `shell` rules see all they do.
/// `push` and `pull` stand for adb's file transfers.
const PLAIN_PROGRAMS: &[&str] = &[
    "am",
    "appops",
    "cat",
    "chmod",
    "content",
    "cp",
    "date",
    "df",
    "du",
    "dumpsys",
    "echo",
    "getprop",
    "grep",
    "id",
    "ime",
    "kill",
    "logcat",
    "ls",
    "md5sum",
    "mkdir",
    "mv",
    "pm",
    "ps",
    "pull",
    "push",
    "reboot",
    "rm",
    "rmdir",
    "screencap",
    "screenrecord",
    "setprop",
    "settings",
    "stat",
    "svc",
    "touch",
    "wm",
];
/// Programs whose first argument says what they do.
const WITH_SUBCOMMAND: &[&str] = &["am", "appops", "cmd", "content", "ime", "input", "pm", "settings", "svc", "wm"];
const INPUT_SOURCES: &[&str] =
    &["touchscreen", "touchpad", "touchnavigation", "keyboard", "mouse", "stylus", "dpad", "gamepad"];
const LAUNCHER: &str = "android.intent.category.LAUNCHER";

/// What the command does; nothing if it only asks a routine question.
pub fn read(command: &str) -> Vec<Act> {
    let understood = plain_words(command).and_then(|words| {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        if is_routine_question(&words) { Some(Vec::new()) } else { understand(&words, command) }
    });
    let opaque = || vec![Act::with_text(Event::Shell, command), Act::unknown("a shell command that could do anything")];
    understood.unwrap_or_else(opaque)
}

/// The program that a command starts with, and its subcommand if it takes one: `pm clear`. Arguments may be secrets.
pub fn program(command: &str) -> Option<String> {
    let is_name = |word: &&str| {
        word.starts_with(|first: char| first.is_ascii_lowercase())
            && word.chars().all(|each| each.is_ascii_lowercase() || each.is_ascii_digit() || each == '-')
    };
    let Step::Runs(words) = shell::read(command).into_iter().next()? else { return None };
    let program = words.first().map(Word::program).filter(is_name)?;
    match words.get(1).map(|word| word.text.as_str()).filter(is_name) {
        Some(subcommand) if WITH_SUBCOMMAND.contains(&program) => Some(format!("{program} {subcommand}")),
        _ => Some(program.to_owned()),
    }
}

/// Whether it is one command, with nothing for the shell to expand or redirect.
pub fn is_simple(command: &str) -> bool {
    plain_words(command).is_some()
}

/// What device libraries ask all the time, and changes nothing.
fn is_routine_question(words: &[&str]) -> bool {
    let is_name = |word: &&str| word.chars().all(|each| each.is_alphanumeric() || "_.:/-".contains(each));
    words.iter().all(is_name)
        && match words {
            ["ime", "list", options @ ..] => options.iter().all(|option| matches!(*option, "-s" | "-a")),
            ["getprop"] | ["getprop", _] | ["ps"] | ["ps", "-A" | "-e"] | ["pidof", _] => true,
            ["which", _] | ["uptime" | "whoami" | "uname"] | ["uname", "-a"] => true,
            ["wm", "size" | "density"] | ["wm", "size" | "density", "-d", _] => true,
            ["settings", "get", _, _] | ["settings", "list", _] | ["cmd", "display", "get-displays"] => true,
            ["pm", "list" | "path", ..] => true,
            ["cmd", "package", "list" | "path" | "query-activities" | "resolve-activity", ..] => true,
            ["dumpsys", "meminfo" | "cpuinfo" | "gfxinfo"] | ["dumpsys", "meminfo" | "gfxinfo", _] => true,
            ["screencap", "-p"] | ["screencap", "-p", "-d", _] | ["uiautomator", "dump", "/dev/tty"] => true,
            ["ifconfig", _] | ["ip", "addr", "show", "dev", _] => true,
            ["dumpsys", "window" | "display" | "power" | "battery" | "input" | "input_method"] => true,
            ["dumpsys", "window", "windows" | "displays" | "policy"] => true,
            ["dumpsys", "activity", "activities" | "top"] => true,
            ["dumpsys", "package", _] | ["dumpsys", "SurfaceFlinger", "--display-id"] => true,
            _ => false,
        }
}

fn understand(words: &[&str], command: &str) -> Option<Vec<Act>> {
    let launch = |component: &str| vec![Act::with_text(Event::Launch, component.split('/').next().unwrap_or_default())];
    let as_written = Act::with_text(Event::Shell, command);
    match words {
        ["input", rest @ ..] | ["cmd", "input", rest @ ..] => input(rest),
        ["monkey", "-p", package, "-c", LAUNCHER, "1"] => Some(launch(package)),
        ["am", "start", "-a", "android.intent.action.VIEW", "-d", url] => Some(vec![Act::with_text(Event::Open, *url)]),
        ["am", "start", "-n", component] => Some(launch(component)),
        ["am", "start", "-a", "android.intent.action.MAIN", "-c", LAUNCHER, "-n", component] => Some(launch(component)),
        ["am", "broadcast", rest @ ..] if rest.iter().any(|word| word.contains("ADB_")) => keyboard_broadcast(rest),
        ["am", "instrument", ..] => None,
        ["pm", "grant", .., permission] => Some(vec![as_written, Act::with_text(Event::Grant, *permission)]),
        [program, ..] if PLAIN_PROGRAMS.contains(program) => Some(vec![as_written]),
        _ => None,
    }
}

/// `input [SOURCE] [-d DISPLAY] COMMAND`
fn input(words: &[&str]) -> Option<Vec<Act>> {
    let words = match words {
        [source, rest @ ..] if INPUT_SOURCES.contains(source) => rest,
        _ => words,
    };
    let (display, words) = match words {
        ["-d", display, rest @ ..] => (Some(display.parse().ok()?), rest),
        _ => (None, words),
    };
    Some(input_command(words)?.into_iter().map(|act| Act { display, ..act }).collect())
}

fn input_command(words: &[&str]) -> Option<Vec<Act>> {
    match words {
        ["tap", x, y] => Some(vec![Act::at(Event::Tap, point(x, y)?)]),
        ["swipe", x1, y1, x2, y2] => Some(stroke(point(x1, y1)?, point(x2, y2)?, 0.0)),
        ["swipe", x1, y1, x2, y2, duration] => {
            let (start, end, duration) = (point(x1, y1)?, point(x2, y2)?, number(duration)?);
            Some(stroke(start, end, if super::gestures::stays(start, end) { duration } else { 0.0 }))
        }
        ["draganddrop", x1, y1, x2, y2] | ["draganddrop", x1, y1, x2, y2, _] => {
            Some(drag(point(x1, y1)?, point(x2, y2)?))
        }
        ["text", text] => Some(vec![Act::with_text(Event::Type, text.replace("%s", " "))]),
        ["keyevent", "--longpress", key] => Some(vec![keys::read(key, false)]),
        ["keyevent", names @ ..] if !names.is_empty() && !names.iter().any(|name| name.starts_with('-')) => {
            let acts: Vec<Act> = names.iter().map(|name| keys::read(name, false)).collect();
            if acts.iter().all(|act| act.is(Event::Type)) {
                return Some(vec![Act::with_text(
                    Event::Type,
                    acts.into_iter().map(|act| act.text).collect::<String>(),
                )]);
            }
            Some(in_sequence(&acts.into_iter().map(|act| vec![act]).collect::<Vec<_>>()))
        }
        _ => None,
    }
}

/// The keyboard apps that agents install take their text as broadcasts.
fn keyboard_broadcast(words: &[&str]) -> Option<Vec<Act>> {
    let act = match words {
        ["-a", "ADB_KEYBOARD_INPUT_TEXT" | "ADB_KEYBOARD_SET_TEXT" | "ADB_INPUT_B64", "--es", _, encoded] => {
            let bytes = base64::engine::general_purpose::STANDARD.decode(encoded).ok()?;
            Act::with_text(Event::Type, String::from_utf8(bytes).ok()?)
        }
        ["-a", "ADB_INPUT_TEXT", "--es", _, text] => Act::with_text(Event::Type, *text),
        ["-a", "ADB_KEYBOARD_CLEAR_TEXT" | "ADB_CLEAR_TEXT"] => Act::new(Event::Type),
        ["-a", "ADB_KEYBOARD_SMART_ENTER" | "ADB_KEYBOARD_EDITOR_CODE" | "ADB_EDITOR_CODE", ..] => {
            Act::new(Event::Submit)
        }
        _ => return None,
    };
    Some(vec![act])
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

fn point(x: &str, y: &str) -> Option<Point> {
    Some((number(x)? as i32, number(y)? as i32))
}
