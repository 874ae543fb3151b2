//! The page's markup. Screen text reaches it only as JSON data, and the scripts set it only as text.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use serde_json::{Value, json};

const PAGE: &str = include_str!("page/index.html");
const STYLE: &str = include_str!("page/style.css");
const RECORDS: &str = "{{records}}";

macro_rules! modules {
    ($($name:literal)*) => { &[$((concat!("report/", $name, ".js"), include_str!(concat!("page/", $name, ".js")))),*] };
}

/// An import map holds them, so they stay modules and need no bundler.
const MODULES: &[(&str, &str)] = modules!(
    "data" "decisions" "details" "dom" "exporting" "filter" "header" "keys" "lettering" "listing" "main" "marking"
    "marks" "noise" "phone" "reasons" "screens" "state"
);

/// All that comes before the records.
pub fn opening() -> String {
    let imports = MODULES.iter().map(|(name, source)| (*name, data_url("text/javascript", source.as_bytes())));
    let imports = json!({"imports": Value::from_iter(imports)}).to_string();
    let (opening, _) = PAGE.split_once(RECORDS).unwrap_or_default();
    opening.replace("{{style}}", STYLE).replace("{{modules}}", &imports)
}

pub fn closing() -> &'static str {
    PAGE.split_once(RECORDS).unwrap_or_default().1
}

/// Data for the scripts, which `page/data.js` describes.
pub fn record(kind: &str, data: &impl Serialize) -> String {
    // Without a `<`, no text can close the script element or open a comment.
    let json = serde_json::to_string(data).unwrap_or_default().replace('<', "\\u003c");
    format!("<script type=\"application/json\" data-kind=\"{kind}\">{json}</script>\n")
}

/// The record for the picture of the screen before it, if browsers know the format and it can hold no script.
pub fn screenshot(image: &[u8]) -> Option<String> {
    let media_type = match image {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xff, 0xd8, 0xff, ..] => "image/jpeg",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
        _ => return None,
    };
    Some(record("screenshot", &data_url(media_type, image)))
}

fn data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}
