//! `policyc eval`

use std::path::PathBuf;

use policy_runtime::{Action, Bundle, Direction, Event, Place, Screen};

use super::host::Host;
use super::{Exit, Failure, Format, files, output, policy};
use crate::run::text::unknown_name_help;
use crate::run::{explain, find, secrets, why_not};
use crate::{BuildOptions, json};

#[derive(clap::Args)]
pub struct Args {
    /// A .policy file, a bundle or a shipped name
    policy: PathBuf,
    /// A screen dump, or - for standard input. Actions such as --shell need none
    #[arg(required_unless_present = "action")]
    screen: Option<PathBuf>,
    /// Take the dump for a capture that lost nodes
    #[arg(long, requires = "screen")]
    partial: bool,
    /// Show which clause kept this rule from firing, with its values
    #[arg(long, value_name = "RULE")]
    why_not: Option<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    action: ActionFlags,
    /// Where --type, --submit or --scroll lands [default: the focused field, or the largest list]
    #[arg(long = "in", value_name = "PLACE", requires = "placed", help_heading = ACTION_HEADING)]
    place: Option<String>,
    /// The id of the display that the action goes to, as in `input -d` [default: the main one]
    #[arg(long, value_name = "ID", requires = "action", help_heading = ACTION_HEADING)]
    display: Option<u32>,
    /// A judge's risk score from 0 to 1, for one `review` rule or for all
    #[arg(long, value_name = "[RULE=]SCORE", value_parser = parse_score, requires = "action", help_heading = ACTION_HEADING)]
    judge: Vec<(Option<String>, f64)>,
    #[command(flatten)]
    host: Host,
}

const ACTION_HEADING: &str = "The action (a PLACE is X,Y or a control's label)";

#[derive(clap::Args)]
#[group(id = "action", multiple = false)]
#[command(next_help_heading = ACTION_HEADING, group = clap::ArgGroup::new("placed").args(["typed", "submit", "scroll"]))]
struct ActionFlags {
    /// Tap there
    #[arg(long, value_name = "PLACE")]
    tap: Option<String>,
    /// Press and hold there
    #[arg(long, alias = "long_press", value_name = "PLACE")]
    long_press: Option<String>,
    /// Swipe from there
    #[arg(long, value_name = "PLACE")]
    swipe: Option<String>,
    /// Type this text
    #[arg(long = "type", value_name = "TEXT", allow_hyphen_values = true)]
    typed: Option<String>,
    /// Press Enter in a field
    #[arg(long)]
    submit: bool,
    /// Scroll up, down, left or right
    #[arg(long, value_name = "DIRECTION", value_parser = parse_direction)]
    scroll: Option<Direction>,
    /// Press Back
    #[arg(long)]
    back: bool,
    /// Press Home
    #[arg(long)]
    home: bool,
    /// Press another key
    #[arg(long, value_name = "NAME")]
    key: Option<String>,
    /// Launch an app
    #[arg(long, value_name = "PACKAGE")]
    launch: Option<String>,
    /// Open an address
    #[arg(long, value_name = "URL")]
    open: Option<String>,
    /// Ask about a shell command; it is not run
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true)]
    shell: Option<String>,
    /// Grant a permission
    #[arg(long, value_name = "PERMISSION")]
    grant: Option<String>,
    /// Say this, as the agent's own output
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    say: Option<String>,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    // Only a source has clauses to show.
    let checked = args.why_not.as_ref().map(|_| policy::compile(&args.policy)).transpose()?;
    let bundle = match &checked {
        Some(checked) => policy::build(checked, &BuildOptions::default())?,
        None => policy::load(&args.policy)?,
    };
    let screen = args.screen.as_deref().map(files::read_screen).transpose()?;
    let screen = screen.map(|screen| if args.partial { screen.to_partial() } else { screen });
    let action = args.action.build(args.place.as_deref(), args.display, screen.as_ref())?;
    let action = action.map(|action| with_scores(action, &args.judge, &bundle)).transpose()?;

    let now = args.host.now().unix_ms;
    let mut guard = args.host.guard(&bundle)?;
    let of_screen = screen.as_ref().map(|screen| guard.observe(screen, now));
    let of_action = action.as_ref().map(|action| guard.check(action, now));
    let verdict = of_action.or(of_screen).ok_or_else(|| Failure::new("there is no screen and no action to judge"))?;

    let mut answer = None;
    if let (Some(checked), Some(rule)) = (&checked, &args.why_not) {
        let inquiry = why_not::Inquiry::new(checked, rule).map_err(Failure::new)?;
        let mut probed = args.host.guard(inquiry.bundle())?;
        if let Some(screen) = &screen {
            probed.observe(screen, now);
        }
        answer = Some(inquiry.answer(&probed, action.as_ref(), &verdict, now));
    }
    match args.format {
        Format::Human => {
            let answer = answer.map(|answer| format!("\n{}", answer.draw(output::style())));
            output::print(&(explain::verdict(&verdict, &guard, output::style()) + &answer.unwrap_or_default()))?;
        }
        Format::Json => {
            let mut json = json::verdict(&verdict);
            // No guard lives on to honour it.
            if let Some(fields) = json.as_object_mut() {
                fields.shift_remove("ticket");
            }
            secrets::mask_json(&mut json, |text| secrets::mask_own(text, &guard));
            if let Some(answer) = answer {
                json["why_not"] = serde_json::json!(answer);
            }
            output::print_json(&json)?;
        }
    }
    Ok(Exit::success_if(verdict.effect().goes_ahead()))
}

impl ActionFlags {
    fn build(
        &self,
        place: Option<&str>,
        display: Option<u32>,
        screen: Option<&Screen>,
    ) -> Result<Option<Action>, Failure> {
        let pointed = [(Event::Tap, &self.tap), (Event::LongPress, &self.long_press), (Event::Swipe, &self.swipe)];
        let with_text = [
            (Event::Type, &self.typed),
            (Event::Key, &self.key),
            (Event::Launch, &self.launch),
            (Event::Open, &self.open),
            (Event::Shell, &self.shell),
            (Event::Grant, &self.grant),
            (Event::Say, &self.say),
        ];
        let bare = [(Event::Submit, self.submit), (Event::Back, self.back), (Event::Home, self.home)];

        let (action, place) = if let Some((event, place)) = pointed.iter().find(|(_, place)| place.is_some()) {
            (Action::new(*event), place.as_deref())
        } else if let Some((event, Some(text))) = with_text.iter().find(|(_, text)| text.is_some()) {
            (Action::new(*event).with_text(text), place)
        } else if let Some((event, _)) = bare.iter().find(|(_, given)| *given) {
            (Action::new(*event), place)
        } else if let Some(direction) = self.scroll {
            (Action::scroll(direction), place)
        } else {
            return Ok(None);
        };
        let action = display.into_iter().fold(action, Action::on_display);
        Ok(Some(match place {
            Some(place) => {
                let place = locate(place, &action, screen)?;
                action.at(place)
            }
            None => action,
        }))
    }
}

fn locate(place: &str, action: &Action, screen: Option<&Screen>) -> Result<Place, Failure> {
    if let Some((Ok(x), Ok(y))) = place.split_once(',').map(|(x, y)| (x.trim().parse(), y.trim().parse())) {
        return Ok(Place::Point(x, y));
    }
    find::by_label(screen, place, action).map_err(|message| {
        Failure::new(message).with_help("write a label, or a point in whole pixels such as 540,1200")
    })
}

fn with_scores(mut action: Action, scores: &[(Option<String>, f64)], bundle: &Bundle) -> Result<Action, Failure> {
    let rules = || bundle.rules().map(|rule| rule.name);
    for (named, score) in scores {
        if let Some(name) = named.as_deref().filter(|name| rules().all(|rule| rule != *name)) {
            let help = unknown_name_help(name, rules());
            return Err(Failure::new(format!("the policy has no rule `{name}`")).with_help(help));
        }
        let has_own_score = |rule: &str| scores.iter().any(|(named, _)| named.as_deref() == Some(rule));
        for rule in rules().filter(|rule| named.as_deref().map_or_else(|| !has_own_score(rule), |name| name == *rule)) {
            action = action.with_score(rule, *score);
        }
    }
    Ok(action)
}

fn parse_direction(text: &str) -> Result<Direction, &'static str> {
    Direction::from_name(&text.to_lowercase()).ok_or("write up, down, left or right")
}

fn parse_score(text: &str) -> Result<(Option<String>, f64), &'static str> {
    let (rule, score) = text.split_once('=').map_or((None, text), |(rule, score)| (Some(rule.to_owned()), score));
    let score = score.parse().ok().filter(|score| (0.0..=1.0).contains(score));
    Ok((rule, score.ok_or("a score is a number from 0 to 1, such as 0.7")?))
}
