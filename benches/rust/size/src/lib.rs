//! The least shared library that loads a policy and answers with it, for each engine in turn.

use std::ffi::{CStr, c_char};

#[cfg(feature = "policy-runtime")]
fn answer(policy: &str, input: &str) -> Option<bool> {
    use policy_runtime::{Action, Bounds, Bundle, Guard, NodeSpec, Outcome, Screen};
    let mut guard = Guard::new(&Bundle::load(policy.as_bytes()).ok()?);
    let (mut screen, mut node) = (Screen::builder(input), NodeSpec::new(Bounds::new(0, 0, 9, 9)));
    node.text = input;
    screen.open(&node);
    guard.observe(&screen.finish(), 0);
    let action = std::hint::black_box(Action::type_text(input));
    guard.record(&action, Outcome::Performed, 0);
    Some(guard.check(&action, 0).evidence().count() == guard.scan(0).controls.len())
}

#[cfg(feature = "cel")]
fn answer(policy: &str, input: &str) -> Option<bool> {
    let mut context = cel::Context::default();
    context.add_variable_from_value("input", input);
    Some(cel::Program::compile(policy).ok()?.execute(&context).ok()? == cel::Value::Bool(true))
}

#[cfg(feature = "regorus")]
fn answer(policy: &str, input: &str) -> Option<bool> {
    let mut engine = regorus::Engine::new();
    engine.add_policy("p.rego".into(), policy.into()).ok()?;
    engine.set_input(input.into());
    Some(engine.eval_rule("data.p.allow".into()).ok()? == true.into())
}

#[cfg(feature = "cedar-policy")]
fn answer(policy: &str, input: &str) -> Option<bool> {
    use cedar_policy::{Authorizer, Context, Decision, Entities, EntityUid, Request};
    let uid: EntityUid = input.parse().ok()?;
    let request = Request::new(uid.clone(), uid.clone(), uid, Context::empty(), None).ok()?;
    Some(
        Authorizer::new().is_authorized(&request, &policy.parse().ok()?, &Entities::empty()).decision()
            == Decision::Allow,
    )
}

/// # Safety
///
/// Both arguments are C strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn decide(policy: *const c_char, input: *const c_char) -> bool {
    // SAFETY: the caller's promise.
    let [policy, input] = [policy, input].map(|text| unsafe { CStr::from_ptr(text) }.to_string_lossy());
    answer(&policy, &input) == Some(true)
}
