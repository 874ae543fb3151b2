//! `policyc locales`

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::files::{self, Access};
use super::{Exit, Failure, Format, output, policy};
use crate::check::{Coverage, locale_tag};
use crate::run::text::{count, printable};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, global = true)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Start locales/TAG.toml beside a policy, with every concept and message listed
    New {
        /// A .policy file or a shipped name
        policy: PathBuf,
        /// The language, as in da or pt-PT
        #[arg(value_parser = parse_tag)]
        tag: String,
    },
    /// Fail if a pack lacks a concept or a message
    Check {
        /// A .policy file or a shipped name
        policy: PathBuf,
        /// The languages to check [default: those of your own packs, or else the shipped ones]
        #[arg(value_name = "TAG", value_parser = parse_tag)]
        tags: Vec<String>,
    },
}

fn parse_tag(text: &str) -> Result<String, &'static str> {
    locale_tag(text).ok_or("it is not a language tag such as fr or pt-BR")
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    match args.command {
        Command::New { policy, tag } => start_pack(&policy, &tag, args.format),
        Command::Check { policy, tags } => check_packs(&policy, &tags, args.format),
    }
}

fn start_pack(source: &Path, tag: &str, format: Format) -> Result<Exit, Failure> {
    let template = policy::compile(source)?.pack_template();
    let folder = source.with_file_name("locales");
    let path = folder.join(format!("{tag}.toml"));
    let check = format!("`policyc locales check {} {tag}`", source.display());
    if path.symlink_metadata().is_ok() {
        return Err(Failure::new(format!("`{}` exists, so nothing was written", path.display()))
            .with_help(format!("{check} lists what it lacks")));
    }
    std::fs::create_dir_all(&folder).map_err(|error| files::unwritable(&folder, &error))?;
    files::create(&[(&path, template.as_bytes(), Access::Everyone)])?;
    let human = format!("wrote {}\nfill it in, then run {check}\n", path.display());
    format.print(&human, &json!({"file": path.to_string_lossy()}))?;
    Ok(Exit::Success)
}

fn check_packs(source: &Path, tags: &[String], format: Format) -> Result<Exit, Failure> {
    let checked = policy::compile(source)?;
    let mut locales = checked.coverage();
    let start_one = |tag: &str| format!("start one with `policyc locales new {} {tag}`", source.display());
    if let Some(tag) = tags.iter().find(|tag| !locales.contains_key(*tag)) {
        return Err(Failure::new(format!("`{}` has no pack for `{tag}`", source.display())).with_help(start_one(tag)));
    }
    if locales.is_empty() {
        return Err(Failure::new(format!("`{}` has no packs", source.display())).with_help(start_one("TAG")));
    }
    if !tags.is_empty() {
        locales.retain(|tag, _| tags.contains(tag));
    } else if locales.values().any(|coverage| coverage.is_own) {
        locales.retain(|_, coverage| coverage.is_own);
    }

    let gaps: usize = locales.values().map(|coverage| coverage.gaps().count()).sum();
    let mut human: String = locales.iter().map(|(tag, coverage)| describe(tag, coverage)).collect();
    if gaps > 0 {
        human += "help: give each concept `words`, or say why it needs none with `not_needed = \"…\"`\n";
    }
    human += &format!("checked {}: {}\n", count(locales.len(), "locale"), count(gaps, "gap"));
    let locales: Map<_, _> = locales.iter().map(|(tag, coverage)| (tag.clone(), to_json(coverage))).collect();
    format.print(&human, &json!({"gaps": gaps, "locales": locales}))?;
    Ok(Exit::success_if(gaps == 0))
}

fn describe(tag: &str, coverage: &Coverage) -> String {
    let style = output::style();
    let mark = if coverage.gaps().next().is_none() { style.good("ok  ") } else { style.bad("FAIL") };
    let mut out = format!("{mark} {tag}\n");
    for concept in &coverage.concepts {
        let meaning = concept.doc.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        out += format!("  no words for `{}`  {}", concept.name, style.dim(&printable(&meaning))).trim_end();
        out += "\n";
    }
    out.extend(coverage.messages.iter().map(|rule| format!("  no message for `{}`\n", rule.name)));
    out
}

fn to_json(coverage: &Coverage) -> Value {
    json!({
        "concepts": Value::from_iter(coverage.concepts.iter().map(|concept| concept.name.as_str())),
        "messages": Value::from_iter(coverage.messages.iter().map(|rule| rule.name.as_str())),
        "not_needed": coverage.not_needed,
    })
}
