//! The calls behind `PolicyBundle.java`.

use policy_runtime::{Attribute, Bundle, LoadError};

use crate::Error;
use crate::handles::BUNDLES;
use crate::reply::Reply;
use crate::request::Request;

/// The request is empty, or holds what to verify against. The reply is a refusal, or a handle and a description.
pub(crate) fn load(bytes: Vec<u8>, mut request: Request<'_>) -> Result<Reply, Error> {
    let loaded = if request.is_empty() {
        Bundle::load(bytes)
    } else {
        let keys = request.list(Request::bytes)?;
        Bundle::load_verified(bytes, &keys, request.long()? as u64, request.long()?)
    };
    let mut reply = Reply::new();
    match loaded {
        Ok(bundle) => describe(reply.variant(None).long(BUNDLES.insert(bundle.clone())), &bundle),
        Err(error) => reply.unit(reason(&error)).text(&error.to_string()),
    };
    Ok(reply)
}

/// A position in `BundleException.Reason`.
fn reason(error: &LoadError) -> u16 {
    match error {
        LoadError::NotABundle => 0,
        LoadError::Truncated => 1,
        LoadError::Checksum => 2,
        LoadError::NewerFormat(_) | LoadError::UnknownSection(_) => 3,
        LoadError::UnknownFlag { .. } | LoadError::UnknownCode { .. } => 3,
        LoadError::Unsigned => 5,
        LoadError::BadSignature => 6,
        LoadError::UntrustedKey => 7,
        LoadError::Outdated { .. } => 8,
        LoadError::Expired { .. } => 9,
        _ => 4,
    }
}

fn describe<'a>(reply: &'a mut Reply, bundle: &Bundle) -> &'a mut Reply {
    let attributes = Attribute::ALL.iter().filter(|attribute| bundle.reads(**attribute));
    reply
        .text(bundle.name())
        .unit(bundle.format_version())
        .long(bundle.serial() as i64)
        .optional(bundle.expires(), Reply::long)
        .unit(bundle.fallback() as u16)
        .flag(bundle.is_signed())
        .optional(bundle.apps(), |reply, apps| reply.list(apps, Reply::text))
        .list(attributes, |reply, attribute| reply.unit(*attribute as u16))
        .list(bundle.locales(), Reply::text)
        .list(bundle.screens(), Reply::text)
        .list(bundle.exports(), Reply::text)
        .list(bundle.rules(), |reply, rule| reply.text(rule.name))
        .list(bundle.values(), |reply, value| {
            reply.text(value.name).text(value.doc).text(value.type_name).flag(value.is_input).flag(value.fixed);
            reply.value(&value.default).optional(value.min.as_ref(), Reply::value);
            reply.optional(value.max.as_ref(), Reply::value).list(value.choices, Reply::text)
        })
}
