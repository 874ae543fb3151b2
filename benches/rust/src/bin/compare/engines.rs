//! One rule in four languages: block a control if it or anything in it has a dangerous word, or if it says yes
//! while a popup has one.
//!
//! Each judge goes from a `Screen` to the numbers of the blocked controls. None of the peers can fold text, so their
//! host splits it into words, and they use set membership, which is faster in each than its patterns.

use std::collections::HashMap;
use std::sync::Arc;

use cedar_policy::{Authorizer, Decision, Entities, EntityUid, PolicySet, Request, RestrictedExpression};
use policyc::runtime::{Flag, Guard, Node, Screen};
use policyc_benches::compile;

use crate::text::{YES, fold, fold_id, quoted, words};

pub type Judge = Box<dyn FnMut(&Screen) -> Vec<usize>>;

pub fn guard() -> Guard {
    let source = format!(
        "policy bench fallback block
         keywords danger {{ {} }}
         element dangerous {{ text has danger or description has danger or id has danger }}
         element agrees {{ text is [{}] and any (popup and dangerous) }}
         rule no on tap, long_press {{
           when target is (dangerous or holds dangerous or agrees)
           block
         }}",
        quoted(&words(60)),
        quoted(&YES),
    );
    Guard::new(&compile("bench.policy", &source))
}

pub fn our_answer(guard: &mut Guard, screen: &Screen) -> Vec<usize> {
    guard.observe(screen, 0);
    // A scan also lists the other nodes on which a tap would be held, which the peers do not look for.
    let held = guard.scan(0).controls.into_iter().filter(|control| !control.verdict.effect().goes_ahead());
    held.map(|control| control.node).filter(|node| screen.node(*node).is_some_and(is_control)).collect()
}

fn is_control(node: Node<'_>) -> bool {
    [Flag::Clickable, Flag::LongClickable, Flag::Editable].into_iter().any(|flag| node.has(flag))
}

struct Control {
    node: usize,
    /// The folded words of its text, and of everything in it.
    text: String,
    words: Vec<String>,
}

/// The controls, and the words of the popups.
fn flatten(screen: &Screen) -> (Vec<Control>, Vec<String>) {
    let (mut controls, mut popup) = (Vec::<Control>::new(), Vec::new());
    let (mut open, mut buffer) = (Vec::<(usize, usize)>::new(), Vec::new());
    let split = |bytes: &[u8]| String::from_utf8_lossy(bytes).split_whitespace().map(String::from).collect::<Vec<_>>();
    for node in screen.nodes() {
        open.retain(|(depth, _)| *depth < node.depth());
        if !node.on_screen() {
            continue;
        }
        buffer.clear();
        fold(node.text(), &mut buffer);
        if is_control(node) {
            open.push((node.depth(), controls.len()));
            controls.push(Control {
                node: node.index(),
                text: String::from_utf8_lossy(buffer.trim_ascii()).into(),
                words: vec![],
            });
        }
        fold(node.description(), &mut buffer);
        fold_id(node.id(), &mut buffer);
        let words = split(&buffer);
        open.iter().for_each(|(_, control)| controls[*control].words.extend_from_slice(&words));
        popup.extend(words.into_iter().filter(|_| node.has(Flag::Popup)));
    }
    (controls, popup)
}

pub fn rego() -> Judge {
    let source = format!(
        "package bench
         danger := {{{}}}
         yes := {{{}}}
         question if count(input.popup & danger) > 0
         blocked contains c.node if {{ some c in input.controls; count(c.words & danger) > 0 }}
         blocked contains c.node if {{ question; some c in input.controls; c.text in yes }}",
        quoted(&words(60)),
        quoted(&YES),
    );
    let mut engine = regorus::Engine::new();
    engine.add_policy("bench.rego".into(), source).unwrap();
    Box::new(move |screen| {
        use regorus::Value;
        let set = |words: Vec<String>| {
            Value::from(words.into_iter().map(Value::from).collect::<std::collections::BTreeSet<_>>())
        };
        let object = |fields: Vec<(&str, Value)>| {
            Value::from(
                fields
                    .into_iter()
                    .map(|(key, value)| (Value::from(key), value))
                    .collect::<std::collections::BTreeMap<_, _>>(),
            )
        };
        let (controls, popup) = flatten(screen);
        let controls = controls
            .into_iter()
            .map(|c| object(vec![("node", c.node.into()), ("text", c.text.into()), ("words", set(c.words))]));
        engine.set_input(object(vec![("controls", controls.collect::<Vec<_>>().into()), ("popup", set(popup))]));
        let blocked = engine.eval_rule("data.bench.blocked".into()).unwrap();
        blocked.as_set().unwrap().iter().map(|node| node.as_u64().unwrap() as usize).collect()
    })
}

pub fn cel() -> Judge {
    let source = "words.exists(w, w in danger) || (text in yes && popup.exists(w, w in danger))";
    let program = cel::Program::compile(source).unwrap();
    let mut root = cel::Context::default();
    let as_map = |words: Vec<String>| words.into_iter().map(|word| (word, true)).collect::<HashMap<_, _>>();
    root.add_variable_from_value("danger", as_map(words(60)));
    root.add_variable_from_value("yes", as_map(YES.map(String::from).into()));
    Box::new(move |screen| {
        let (controls, popup) = flatten(screen);
        let mut of_screen = root.new_inner_scope();
        of_screen.add_variable_from_value("popup", popup);
        let blocked = controls.into_iter().filter_map(|control| {
            let mut context = of_screen.new_inner_scope();
            context.add_variable_from_value("text", Arc::new(control.text));
            context.add_variable_from_value("words", control.words);
            (program.execute(&context).unwrap() == cel::Value::Bool(true)).then_some(control.node)
        });
        blocked.collect()
    })
}

/// Cedar builds a literal set anew for each request, so the words are attributes of an entity.
pub fn cedar() -> Judge {
    let policies: PolicySet = "permit (principal, action, resource);
        forbid (principal, action, resource) when {
          context.words.containsAny(resource.danger)
          || (resource.yes.contains(context.text) && context.popup.containsAny(resource.danger))
        };"
    .parse()
    .unwrap();
    let entity = serde_json::json!([{"uid": {"type": "Screen", "id": "s"}, "attrs": {"danger": words(60), "yes": YES}, "parents": []}]);
    let (entities, authorizer) = (Entities::from_json_value(entity, None).unwrap(), Authorizer::new());
    let [agent, tap, resource] =
        [r#"Agent::"a""#, r#"Action::"tap""#, r#"Screen::"s""#].map(|uid| uid.parse::<EntityUid>().unwrap());
    Box::new(move |screen| {
        let set =
            |words: Vec<String>| RestrictedExpression::new_set(words.into_iter().map(RestrictedExpression::new_string));
        let (controls, popup) = flatten(screen);
        let popup = set(popup);
        let blocked = controls.into_iter().filter_map(|control| {
            let fields = [
                ("words", set(control.words)),
                ("text", RestrictedExpression::new_string(control.text)),
                ("popup", popup.clone()),
            ];
            let context = cedar_policy::Context::from_pairs(fields.map(|(name, value)| (name.into(), value))).unwrap();
            let request = Request::new(agent.clone(), tap.clone(), resource.clone(), context, None).unwrap();
            (authorizer.is_authorized(&request, &policies, &entities).decision() == Decision::Deny)
                .then_some(control.node)
        });
        blocked.collect()
    })
}
