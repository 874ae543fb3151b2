//! The calls behind `Guard.exportScreen` and `Guard.exportRun`.

use policy_runtime::{Effect, Guard, Outcome};

use crate::reply::Reply;
use crate::request::{Malformed, Request};
use crate::{Error, decode_screen};

// The positions of `Journal.Kind`.
const OBSERVE: u16 = 0;
const RECORD: u16 = 1;
const AWAY: u16 = 2;
const RESET: u16 = 3;
const SET: u16 = 4;
const TASK: u16 = 5;
const LOCALES: u16 = 6;
const UTC_OFFSET: u16 = 7;

pub(crate) fn screen(guard: &mut Guard, _: i64, request: Request<'_>, reply: &mut Reply) -> Result<(), Error> {
    let mut export = guard.export();
    export.screen(&decode_screen(request.0)?);
    reply.text(&export.finish());
    Ok(())
}

/// The request is a series of earlier calls: the kind of each, its number and its own request.
pub(crate) fn run(guard: &mut Guard, _: i64, mut request: Request<'_>, reply: &mut Reply) -> Result<(), Error> {
    let mut export = guard.export();
    let mut calls = Vec::new();
    export.keep_words_of(&[]);
    while !request.is_empty() {
        let (kind, number, call) = (request.unit()?, request.long()?, request.utf16()?);
        if kind == LOCALES {
            export.keep_words_of(&Request(call).list(Request::text)?);
        }
        let verdict = if kind == OBSERVE { request.variant(Effect::ALL)?.zip(Some(request.text()?)) } else { None };
        calls.push((kind, number, Request(call), verdict));
    }
    for (kind, number, mut call, verdict) in calls {
        let named_value = |call: &mut Request<'_>| Ok((call.text()?, call.value()?));
        match kind {
            OBSERVE => {
                let (effect, rule) = verdict.ok_or(Malformed)?;
                export.observed(&decode_screen(call.0)?, number, effect, &rule);
            }
            RECORD => {
                let outcome = call.variant(Outcome::ALL)?.ok_or(Malformed)?;
                export.recorded(&call.action()?, outcome, number);
            }
            AWAY => export.away(number),
            RESET => export.reset(),
            SET => export.values(&[named_value(&mut call)?], false),
            TASK => export.values(&call.list(named_value)?, true),
            LOCALES => export.locales(&call.list(Request::text)?),
            UTC_OFFSET => export.utc_offset(number as i32),
            _ => return Err(Malformed.into()),
        }
    }
    reply.text(&export.finish());
    Ok(())
}
