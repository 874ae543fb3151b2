//! Between the protocol's places (URIs, lines and UTF-16 columns) and the compiler's (paths and bytes).

use std::ops::Range;

use lsp_types::{Position, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

/// The path of a `file:` URI, with `/` between its parts. Any other URI, such as an unsaved buffer's, stays whole.
pub fn path_of(uri: &Uri) -> String {
    let Some(rest) = uri.as_str().strip_prefix("file://") else { return uri.as_str().to_owned() };
    let path = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8_lossy();
    match path.as_bytes() {
        [b'/', _, b':', ..] if cfg!(windows) => path[1..].to_owned(),
        [b'/', ..] => path.into_owned(),
        _ => format!("//{path}"),
    }
}

pub fn uri_of(path: &str) -> Option<Uri> {
    let slashes = match path.as_bytes() {
        [b'/', b'/', ..] => "",
        [b'/', ..] => "//",
        _ => "///",
    };
    format!("file:{slashes}{}", utf8_percent_encode(path, ESCAPED)).parse().ok()
}

pub fn portable(path: &std::path::Path) -> Option<String> {
    path.to_str().map(|path| path.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// Where each line of a text starts.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        let ends = text.match_indices(['\r', '\n']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        Self { text, starts: [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect() }
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let column = self.text.get(self.starts[line]..offset).map_or(0, |before| before.encode_utf16().count());
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, bytes: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// A column past the end of its line means that end, as the protocol asks.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut column = 0;
        let beyond = self.text[start..].find(|character: char| {
            column += character.len_utf16();
            column > position.character as usize || matches!(character, '\r' | '\n')
        });
        beyond.map_or(self.text.len(), |length| start + length)
    }
}
