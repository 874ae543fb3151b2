//! The calls behind `Guard.java`. Each takes the guard, one number (mostly the time) and a packed request.

use policy_runtime::{Event, Guard, Needs, Outcome};

use crate::handles::BUNDLES;
use crate::reply::Reply;
use crate::request::{Malformed, Request};
use crate::{Error, decode_screen, verdict};

pub(crate) type Call = fn(&mut Guard, i64, Request<'_>, &mut Reply) -> Result<(), Error>;

pub(crate) fn observe(guard: &mut Guard, now: i64, request: Request<'_>, reply: &mut Reply) -> Result<(), Error> {
    verdict::write(reply, &guard.observe(&decode_screen(request.0)?, now));
    Ok(())
}

pub(crate) fn check(guard: &mut Guard, now: i64, mut request: Request<'_>, reply: &mut Reply) -> Result<(), Error> {
    verdict::write(reply, &guard.check(&request.action()?, now));
    Ok(())
}

pub(crate) fn record(guard: &mut Guard, now: i64, mut request: Request<'_>, _: &mut Reply) -> Result<(), Error> {
    let outcome = request.variant(Outcome::ALL)?.ok_or(Malformed)?;
    guard.record(&request.action()?, outcome, now);
    Ok(())
}

/// The reply is a position in `Needs.Kind`, and the ids.
pub(crate) fn needs(guard: &mut Guard, now: i64, mut request: Request<'_>, reply: &mut Reply) -> Result<(), Error> {
    let event = request.variant(Event::ALL)?.ok_or(Malformed)?;
    let looked_up = request.list(Request::text)?;
    let looked_up: Vec<&str> = looked_up.iter().map(String::as_str).collect();
    let (kind, ids) = match guard.needs(&decode_screen(request.0)?, &looked_up, event, now) {
        Needs::Nothing => (0, Vec::new()),
        Needs::Ids(ids) => (1, ids),
        Needs::Shown => (2, Vec::new()),
        _ => (3, Vec::new()),
    };
    reply.unit(kind).list(&ids, |reply, id| reply.text(id));
    Ok(())
}

pub(crate) fn scan(guard: &mut Guard, now: i64, _: Request<'_>, reply: &mut Reply) -> Result<(), Error> {
    let scan = guard.scan(now);
    reply.0.reserve(64 * scan.controls.len());
    reply
        .flag(scan.is_exhausted())
        .list(&scan.controls, |reply, control| {
            let node = guard.screen().and_then(|screen| screen.node(control.node));
            reply.size(control.node).flag(control.tried).flag(control.dynamic);
            reply.bounds(node.map(|node| node.bounds()).unwrap_or_default());
            reply.size(node.map_or(0, |node| node.display() as usize));
            reply.optional(control.point, |reply, (x, y)| reply.int(x).int(y));
            reply.measured(|reply| verdict::write(reply, &control.verdict))
        })
        .list(&scan.elements, |reply, element| {
            reply.text(element.name()).list(element.nodes(), |reply, node| reply.size(*node))
        })
        .values(&scan.values);
    Ok(())
}

pub(crate) fn status(guard: &mut Guard, _: i64, _: Request<'_>, reply: &mut Reply) -> Result<(), Error> {
    let status = guard.status();
    reply
        .list(&status.rules, |reply, (name, count)| reply.text(name).long(*count as i64))
        .list(&status.sources, |reply, (source, count)| reply.unit(*source as u16).long(*count as i64))
        .list(&status.counters, |reply, (name, count)| reply.text(name).long(*count))
        .list(&status.timers, |reply, (name, time)| reply.text(name).long(*time))
        .values(&status.sums)
        .long(status.skipped as i64)
        .size(status.screens)
        .list(&status.log, |reply, entry| {
            reply.long(entry.at).variant(entry.event.map(|event| event as u16)).unit(entry.effect as u16);
            reply.optional(entry.rule.as_deref(), Reply::text);
            reply.variant(entry.outcome.map(|outcome| outcome as u16)).text(&entry.label)
        });
    Ok(())
}

pub(crate) fn values(guard: &mut Guard, now: i64, mut request: Request<'_>, reply: &mut Reply) -> Result<(), Error> {
    let action = if request.is_empty() { None } else { Some(request.action()?) };
    reply.values(&guard.values(action.as_ref(), now));
    Ok(())
}

pub(crate) fn set(guard: &mut Guard, _: i64, mut request: Request<'_>, _: &mut Reply) -> Result<(), Error> {
    let name = request.text()?;
    guard.set(&name, request.value()?).map_err(|error| Error::Argument(format!("cannot set `{name}`: {error}")))
}

pub(crate) fn begin_task(guard: &mut Guard, _: i64, mut request: Request<'_>, _: &mut Reply) -> Result<(), Error> {
    let given = request.list(|request| Ok((request.text()?, request.value()?))).inspect_err(|_| guard.fail_task())?;
    let values: Vec<_> = given.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
    guard.begin_task(&values).map_err(|error| Error::Argument(error.to_string()))
}

pub(crate) fn fail_task(guard: &mut Guard, _: i64, _: Request<'_>, _: &mut Reply) -> Result<(), Error> {
    guard.fail_task();
    Ok(())
}

pub(crate) fn set_salt(guard: &mut Guard, _: i64, mut request: Request<'_>, _: &mut Reply) -> Result<(), Error> {
    guard.set_salt(request.bytes()?);
    Ok(())
}

pub(crate) fn set_locales(guard: &mut Guard, _: i64, mut request: Request<'_>, _: &mut Reply) -> Result<(), Error> {
    guard.set_locales(&request.list(Request::text)?);
    Ok(())
}

pub(crate) fn set_utc_offset(guard: &mut Guard, minutes: i64, _: Request<'_>, _: &mut Reply) -> Result<(), Error> {
    guard.set_utc_offset(minutes as i32);
    Ok(())
}

pub(crate) fn away(guard: &mut Guard, now: i64, _: Request<'_>, _: &mut Reply) -> Result<(), Error> {
    guard.away(now);
    Ok(())
}

pub(crate) fn reset(guard: &mut Guard, _: i64, _: Request<'_>, _: &mut Reply) -> Result<(), Error> {
    guard.reset();
    Ok(())
}

pub(crate) fn replace(guard: &mut Guard, bundle: i64, _: Request<'_>, _: &mut Reply) -> Result<(), Error> {
    guard.replace(&*BUNDLES.get(bundle)?);
    Ok(())
}
