//! Comments that allow a lint in place: `// allow(name): reason`, or in a pack `# allow(name): reason`.

use std::collections::HashMap;
use std::ops::Range;

use crate::check::Checked;
use crate::diagnostic::{FileId, Span};
use crate::syntax::ast;

#[derive(Default)]
pub struct Allowed<'a> {
    /// Each name in such a comment.
    pub names: Vec<(&'a str, Span)>,
    /// In order and apart.
    ranges: HashMap<(FileId, &'a str), Vec<Range<usize>>>,
}

impl<'a> Allowed<'a> {
    pub fn find(checked: &'a Checked) -> Self {
        let mut allowed = Self::default();
        for (file, source) in checked.files.iter().enumerate().filter(|(_, source)| source.text.contains("allow(")) {
            allowed.add_file(file, &source.text, checked.trees.get(file).map(|(_, tree)| tree));
        }
        allowed
    }

    pub fn covers(&self, lint: &'a str, span: Span) -> bool {
        let Some(ranges) = self.ranges.get(&(span.file, lint)) else { return false };
        ranges
            .get(ranges.partition_point(|range| range.end <= span.start))
            .is_some_and(|range| range.start <= span.start)
    }

    /// A comment covers its own line, or else the next line of code, and what is declared from that line on.
    fn add_file(&mut self, file: FileId, text: &'a str, tree: Option<&ast::File>) {
        let mut comments = tree.iter().flat_map(|tree| &tree.comments).map(|comment| comment.span.start).peekable();
        let mut waiting: Vec<(&'a str, usize)> = Vec::new();
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            let end = start + line.len();
            let comment = match tree {
                Some(_) => comments.next_if(|comment| *comment < end),
                None => pack_comment(line).map(|offset| start + offset),
            };
            for name in comment.into_iter().flat_map(|comment| names(text, comment..end)) {
                waiting.push((&text[name.clone()], start));
                self.names.push((&text[name.clone()], Span::new(file, name)));
            }
            if !waiting.is_empty() && !text[start..comment.unwrap_or(end)].trim().is_empty() {
                let reach = tree.map_or_else(|| end_of_list(text, start..end), |tree| end_of_item(tree, start..end));
                for (name, from) in waiting.drain(..) {
                    let ranges = self.ranges.entry((file, name)).or_default();
                    match ranges.last_mut().filter(|last| last.end >= from) {
                        Some(last) => last.end = last.end.max(reach),
                        None => ranges.push(from..reach),
                    }
                }
            }
            start = end;
        }
    }
}

/// Where a comment starts in a line of TOML. One that allows a lint holds no `#` of its own before the name.
fn pack_comment(line: &str) -> Option<usize> {
    let is_whole_line = line.trim_start().starts_with('#');
    if is_whole_line { line.find('#') } else { line[..line.rfind("allow(")?].rfind('#') }
}

fn names(text: &str, comment: Range<usize>) -> Vec<Range<usize>> {
    let body = text[comment.clone()].trim_start_matches(['/', '#', ' ', '\t']);
    let Some((list, _)) = body.strip_prefix("allow(").and_then(|rest| rest.split_once(')')) else { return Vec::new() };
    let mut next = comment.end - body.len() + "allow(".len();
    let locate = |name: &str| {
        let start = next + name.len() - name.trim_start().len();
        next += name.len() + 1;
        start..start + name.trim().len()
    };
    list.split(',').map(locate).collect()
}

fn end_of_item(tree: &ast::File, line: Range<usize>) -> usize {
    let last_begun = tree.items[..tree.items.partition_point(|item| item.span.start < line.end)].last();
    last_begun.filter(|item| item.span.start >= line.start).map_or(line.end, |item| item.span.end.max(line.end))
}

/// In a pack, a line that opens a list stands for all of it.
fn end_of_list(text: &str, line: Range<usize>) -> usize {
    let code = &text[line.clone()];
    if !code.contains("= [") || code.contains(']') {
        return line.end;
    }
    text[line.end..].find(']').map_or(text.len(), |offset| line.end + offset)
}
