//! What a name means: its declaration, its doc comment and its translations.

use std::collections::BTreeMap;

use lsp_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind};

use super::navigation::name_at;
use super::outline::{declarations, declared_name, parameters, source};
use super::place::Lines;
use super::vocabulary;
use super::workspace::Workspace;
use crate::check::program::{Declared, MessagePart, Program};
use crate::syntax::ast::ItemKind;
use crate::syntax::token::{Kind, tokenize};
use crate::{Checked, Span};

const MAX_SOURCE_LINES: usize = 12;
const MAX_WORDS: usize = 8;

pub fn hover(workspace: &Workspace, parameters: &HoverParams) -> Option<Hover> {
    let cursor = &parameters.text_document_position_params;
    let (checked, offset) = workspace.at(cursor)?;
    let text = &checked.files[0].text;
    let (bytes, value) = if let Some((name, declaration)) = name_at(&checked, offset) {
        let sound = workspace.last_sound(&cursor.text_document.uri);
        (name.start..name.end, describe(&checked, declaration, sound.as_deref()))
    } else {
        let tokens = tokenize(text);
        let word = tokens.iter().find(|it| it.kind == Kind::Word && (it.start..=it.end()).contains(&offset))?;
        (word.start..word.end(), vocabulary::meaning(word.text)?)
    };
    Some(Hover { contents: HoverContents::Markup(markdown(value)), range: Some(Lines::of(text).range(bytes)) })
}

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn describe(checked: &Checked, declaration: Span, sound: Option<&Checked>) -> String {
    let file = &checked.files[declaration.file];
    if let Some((parameter, item)) = parameters(checked).find(|(it, _)| it.name.span == declaration) {
        let owner = declared_name(item).map_or("", |name| &name.value);
        return format!(
            "```policy\n{}: {}\n```\n\nA parameter of {}.",
            parameter.name.value,
            parameter.type_name.value,
            code(owner)
        );
    }
    let Some((name, item)) = declarations(checked).find(|(name, _)| name.span == declaration) else {
        let header =
            file.text.lines().map_while(|line| line.strip_prefix("//")).map(|line| line.trim_matches(['/', ' ']));
        return format!("{}\n\n{}", code(&file.name), header.collect::<Vec<_>>().join("\n"));
    };
    let mut shown: Vec<_> = source(checked, item.span).lines().take(MAX_SOURCE_LINES + 1).collect();
    if let Some(last) = shown.get_mut(MAX_SOURCE_LINES) {
        *last = "  // …";
    }
    let origin = (declaration.file != 0).then(|| format!("From {}.", code(&file.name)));
    // The sound policy may be some keystrokes old, so its spans cannot be compared with today's.
    let translated = sound.and_then(|sound| {
        let same = |it: &Declared| sound.files[it.span.file].name == file.name && source(sound, it.span) == name.value;
        let program = sound.program()?;
        let is_rule = matches!(item.kind, ItemKind::Rule(_));
        if is_rule { messages(program, same) } else { words(program, same) }
    });
    let parts = [Some(format!("```policy\n{}\n```", shown.join("\n"))), Some(item.doc.clone()), origin, translated];
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn words(program: &Program, same: impl Fn(&Declared) -> bool) -> Option<String> {
    let mut by_locale = BTreeMap::<_, Vec<_>>::new();
    for entry in program.sets.iter().find(|set| same(&set.declared))?.entries.iter().filter(|entry| !entry.except) {
        entry.locale.into_iter().for_each(|locale| by_locale.entry(locale).or_default().push(&entry.text));
    }
    let lines = by_locale.into_iter().map(|(locale, words)| {
        let shown: Vec<_> = words.iter().take(MAX_WORDS).map(|word| code(word)).collect();
        let more =
            if words.len() > MAX_WORDS { format!(" and {} more", words.len() - MAX_WORDS) } else { String::new() };
        format!("- {}: {}{more}\n", program.locales[locale], shown.join(", "))
    });
    Some(lines.collect())
}

fn messages(program: &Program, same: impl Fn(&Declared) -> bool) -> Option<String> {
    let rule = program.rules.iter().find(|rule| same(&rule.declared))?;
    let lines = rule.translations.iter().map(|(locale, message)| {
        let parts = message.iter().map(|part| match part {
            MessagePart::Literal(text) => text.as_str(),
            _ => "{…}",
        });
        format!("- {}: {}\n", program.locales[*locale], code(&parts.collect::<String>()))
    });
    Some(lines.collect())
}

/// Keeps `*` and `_` in a keyword from being read as Markdown.
fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'").replace(['\r', '\n'], " "))
}
