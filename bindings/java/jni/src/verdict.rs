//! Packs a verdict for `Verdict.java`, which reads the effect at once and the rest only when asked.

use policy_runtime::Verdict;

use crate::reply::Reply;

pub(crate) fn write(reply: &mut Reply, verdict: &Verdict) {
    reply
        .unit(verdict.effect() as u16)
        .optional(verdict.rule(), Reply::text)
        .optional(verdict.reason(), Reply::text)
        .variant(verdict.fallback().map(|cause| cause as u16))
        .list(verdict.fired(), Reply::text)
        .list(verdict.excused(), Reply::text)
        .list(verdict.tags(), Reply::text)
        .long(verdict.wait_ms())
        .optional(verdict.recheck_ms(), Reply::long)
        .size(verdict.confidence())
        .list(verdict.reviews(), |reply, review| reply.text(review.rule).text(review.question).unit(review.steps))
        .optional(verdict.target(), |reply, target| reply.size(target.node).text(target.label).bounds(target.bounds))
        .list(verdict.screens(), |reply, screen| {
            reply.text(screen.name).optional(screen.kind, Reply::text).long(screen.score)
        })
        .list(verdict.evidence(), |reply, evidence| {
            reply.text(evidence.set).unit(evidence.tier as u16).optional(evidence.word.as_deref(), Reply::text);
            reply.unit(evidence.source as u16).size(evidence.node);
            reply.optional(evidence.locale, Reply::text).size(evidence.position)
        })
        .list(verdict.about(), |reply, about| reply.text(about.name).text(about.text))
        .optional(verdict.ticket().as_deref(), Reply::text);
}
