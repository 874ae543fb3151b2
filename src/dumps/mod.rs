//! Readers for screen dumps and traces. Each format has a file, and is recognised by its content.

mod android_world;
mod capture;
mod document;
mod droidbot;
pub mod droidbot_run;
mod droidrun;
mod error;
mod fields;
mod flat;
mod ios;
mod losses;
mod maestro;
mod mobile_mcp;
mod native;
pub mod strings;
pub mod trace;
mod trailblaze;
mod uiautomator;
mod xml;

use std::borrow::Cow;

pub use error::ReadError;
pub use native::screen_json;
use policy_runtime::Screen;

use document::{Document, Json};

/// The most that a dump file or a line of a trace may hold.
pub const MAX_DUMP_BYTES: usize = 64 << 20;

/// Reads a screen dump in any of the known formats, in UTF-8 or, with a byte order mark, UTF-16.
///
/// ```
/// let dump = br#"<hierarchy><node text="Pay" package="com.shop" bounds="[0,0][200,100]"/></hierarchy>"#;
/// assert_eq!(policyc::read_screen(dump)?.app(), "com.shop");
/// # Ok::<(), policyc::ReadError>(())
/// ```
pub fn read_screen(bytes: &[u8]) -> Result<Screen, ReadError> {
    let screen = read(bytes)?;
    screen.exceeded().map_or(Ok(screen), |limit| Err(ReadError::past_limit(limit)))
}

/// As [`read_screen`], but a dump past a limit gives a screen that a guard answers with its fallback.
#[doc(hidden)]
pub fn read_screen_for_guard(bytes: &[u8]) -> Result<Screen, ReadError> {
    for_guard(read(bytes))
}

fn for_guard(screen: Result<Screen, ReadError>) -> Result<Screen, ReadError> {
    screen.or_else(|error| {
        let mut builder = Screen::builder("");
        builder.exceed(error.limit().ok_or(error)?);
        Ok(builder.finish())
    })
}

fn read(bytes: &[u8]) -> Result<Screen, ReadError> {
    let text = decode(bytes)?;
    let content = text.trim_start();
    let offset = text.len() - content.len();
    if content.is_empty() {
        Err(ReadError::new("the dump is empty", "capture the screen again"))
    } else if content.as_bytes().iter().take(2).any(|byte| *byte == 0) {
        Err(ReadError::not_text())
    } else if content.starts_with('<') && ios::xml::starts(content) {
        ios::xml::read(&text, offset)
    } else if content.starts_with('<') {
        uiautomator::read(&text, offset)
    } else if content.starts_with(['{', '[']) {
        read_json(Document::parse(&text, offset)?.root())
    } else if let Some(screen) = mobile_mcp::read_answer(&text, offset).or_else(|| droidrun::read_row(&text, offset)) {
        screen
    } else if reports_failure(content) {
        // A dump that follows the error is the file that an earlier capture left.
        let remedy = "capture it again; uiautomator gives up on a screen that keeps moving, such as a video";
        Err(ReadError::new("this is an error message from the dump tool, not a screen", remedy))
    } else if let Some(start) = text.find("<hierarchy") {
        // Some devices print warnings before the dump.
        uiautomator::read(&text, start)
    } else if let Some(start) = ios::xml::find(&text) {
        ios::xml::read(&text, start)
    } else if content.starts_with("UI hier") {
        let remedy = "fetch the file that it names, or run `adb exec-out uiautomator dump /dev/tty`";
        Err(ReadError::new("this is uiautomator's notice of where it saved the dump, not the dump", remedy))
    } else {
        Err(ReadError::unknown_format())
    }
}

/// Other programs' errors, such as the linker's, can stand before a sound dump, but uiautomator's own cannot.
fn reports_failure(content: &str) -> bool {
    match content.split_once("<hierarchy") {
        Some((before, _)) => before.contains("ERROR: could not get idle state") || before.contains("ERROR: null root"),
        None => content.starts_with("ERROR"),
    }
}

/// Whether what follows the end of a dump is another one.
fn starts_dump(rest: &str) -> bool {
    let rest = rest.trim_start().trim_start_matches('\u{FEFF}');
    rest.starts_with(droidrun::ROW_HEADER)
        || rest.starts_with(['{', '[']) && rest.contains("\":")
        || rest.starts_with(mobile_mcp::JSON_HEADER)
        || rest.contains("<hierarchy")
        || ios::xml::find(rest).is_some()
}

fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    if bytes.len() > MAX_DUMP_BYTES {
        return Err(ReadError::too_long());
    }
    crate::unicode::decode(bytes).map_err(|before| ReadError::not_text().at_offset(&before, before.len()))
}

fn read_json(root: Json<'_>) -> Result<Screen, ReadError> {
    read_known_json(root).unwrap_or_else(|| {
        let dumps = root.children().take(2).filter(|item| root.is_list() && read_known_json(*item).is_some());
        Err(if dumps.count() == 2 { ReadError::two_dumps() } else { ReadError::unknown_format() })
    })
}

fn read_known_json(root: Json<'_>) -> Option<Result<Screen, ReadError>> {
    let readers = [
        native::read,
        droidbot::read,
        trailblaze::read,
        droidrun::read,
        maestro::read,
        ios::json::read,
        mobile_mcp::read,
        android_world::read,
    ];
    let screen = readers.iter().find_map(|read| read(root).transpose())?;
    Some(screen.map(|screen| if root.says("partial") || root.says("truncated") { screen.to_partial() } else { screen }))
}
