//! How specific an outcome's conditions are. The points follow Comme il Faut's, without its special cases.

use parlour_model::{Claim, Condition, FactTest, Link, Sort, Test};
use parlour_rules::Vocabulary;

pub(super) fn specificity(conditions: &[Condition], vocabulary: &Vocabulary) -> i64 {
    conditions.iter().map(|condition| points(condition, vocabulary)).sum()
}

fn points(condition: &Condition, vocabulary: &Vocabulary) -> i64 {
    if condition.negated {
        return 1;
    }
    match &condition.claim {
        Claim::Fact(test) => fact_points(test, vocabulary),
        Claim::Accord(..) | Claim::Belongs { .. } | Claim::CanConfide(..) | Claim::Compare(..) | Claim::Average(..) => {
            2
        }
        Claim::Senses(..)
        | Claim::Time(..)
        | Claim::Juncture(_)
        | Claim::Player(_)
        | Claim::During { .. }
        | Claim::Relates(..) => 3,
        Claim::Is(..) | Claim::Things { .. } | Claim::IsA(..) | Claim::HasQuality(..) => 4,
        Claim::News(_) => 10,
        Claim::Either(parts) => parts.iter().map(|part| points(part, vocabulary)).min().unwrap_or(0),
        Claim::All(parts) => specificity(parts, vocabulary),
        Claim::Count(_, 0, _) => 1,
        Claim::Count(_, _, group) => specificity(&group.conditions, vocabulary),
        Claim::Sequence { stages, .. } => stages.iter().flatten().map(|test| fact_points(test, vocabulary)).sum(),
        Claim::Never => 0,
    }
}

fn fact_points(test: &FactTest, vocabulary: &Vocabulary) -> i64 {
    let member = || vocabulary.members(&test.fact.name.text)?.first().copied();
    let kind = vocabulary.fact(&test.fact.name).ok().or_else(member).filter(|_| test.fact.link.is_none());
    match (test.test, kind.map(|kind| vocabulary.kind(kind).declared.sort)) {
        (Test::Changed(_), _) | (_, Some(Sort::Label)) => 10,
        _ if test.fact.link.is_some_and(Link::is_emotional) => 3,
        (_, Some(Sort::Trait) | None) => 4,
        (_, Some(Sort::Status | Sort::Relationship)) => 3,
        (_, Some(Sort::Score)) => 2,
    }
}
