//! A site that is not a host and a path.

use super::Lint;
use super::support::{Context, edits, shown};
use crate::check::program::{Subject, Type};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::SetKind;

pub const LINT: Lint = Lint {
    name: "malformed_site",
    summary: "A site that is not a host and a path.",
    explanation: "A site is a host, then perhaps a path: `*.bank.com`, `youtube.com/shorts*`. Addresses are\n\
        compared without their scheme, user, port, query and fragment, so a site has none of these.",
    example: r#"sites banks { "bank.example/login?next=*" }
rule no_banks on open {
  when argument is banks
  block
}"#,
    mended: r#"sites banks { "bank.example/login" }
rule no_banks on open {
  when argument is banks
  block
}"#,
    check,
};

fn check(context: &Context<'_>) {
    let in_sets = context.own_entries().filter(|(set, _)| set.kind == SetKind::Sites).map(|(_, entry)| entry);
    for entry in context.own_list_items(&Type::Sites).iter().chain(in_sets) {
        if let Some(help) = fault(&entry.text) {
            let warning = Diagnostic::warning(LINT.name, entry.span, format!("{} is not a site", shown(entry)), help);
            context.report(edits::replacing(warning, entry, mended(&entry.text)));
        }
    }
    let is_address_glob = |text: &str| text.contains("://") && text.contains('*');
    for entry in context.own_globs_for(Subject::Argument).filter(|entry| is_address_glob(&entry.text)) {
        let message = format!("{} is compared as words, not as an address", shown(entry));
        let help = "put it in a `sites` set, without the scheme, and test `argument is` that set";
        context.report(Diagnostic::warning(LINT.name, entry.span, message, help));
    }
}

fn fault(glob: &str) -> Option<&'static str> {
    let host = glob.split('/').next().unwrap_or_default();
    let fits_host =
        |character: char| character.is_alphanumeric() || ".-_*".contains(character) || !character.is_ascii();
    if glob.contains("://") {
        Some("leave out the scheme; a site covers them all")
    } else if glob.contains(['?', '#']) {
        Some("leave out the query and the fragment, which are not compared")
    } else if glob.contains(char::is_whitespace) || !host.chars().all(fits_host) {
        Some("a host has only letters, digits, dots and hyphens, with no port or user")
    } else if host.split('.').any(str::is_empty) || !host.contains(['.', '*']) && host != "localhost" {
        Some("write a whole host, as in `bank.com`, or `*.bank.com` for its subdomains too")
    } else {
        None
    }
}

fn mended(glob: &str) -> Option<String> {
    let site = glob.trim().rsplit("://").next()?.split(['?', '#']).next()?;
    let (authority, path) = site.split_at(site.find('/').unwrap_or(site.len()));
    let host = authority.rsplit('@').next()?.split(':').next()?.trim_end_matches('.');
    let site = format!("{}{host}{}", if host.starts_with('.') { "*" } else { "" }, if path == "/" { "" } else { path });
    fault(&site).is_none().then_some(site)
}
