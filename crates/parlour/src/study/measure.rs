//! Takes a sweep's measures over one run.

use std::collections::{BTreeMap, BTreeSet};

use parlour_core::{Key, Viewpoint};
use parlour_model::{Census, Counted, Gauge, Quantity, Span, Statistic};
use parlour_rules::{Binding, Reader};

use crate::individuality::Tally;
use crate::{Error, Event, EventKind, World};

/// What is kept of one quantity while the run goes on.
enum Meter {
    Number(Option<f64>),
    /// The world as it began.
    Start(Box<World>),
    Pairs(BTreeSet<(String, String)>),
}

pub(super) struct Meters<'a> {
    gauges: &'a [Gauge],
    meters: Vec<(&'a Quantity, Meter)>,
    choices: Option<Tally>,
}

fn is_named(event: &Event, sort: Counted, name: &str) -> bool {
    let kind = match sort {
        Counted::Label => {
            let label = parlour_lang::print::name(name) + "(";
            return event.labels.iter().any(|own| own.starts_with(&label));
        }
        Counted::Plan => {
            let plan = event.lines.first().and_then(|own| own.tags.first());
            return event.kind == EventKind::Goal && plan.is_some_and(|own| own == name);
        }
        Counted::Exchange => EventKind::Exchange,
        Counted::Trigger => EventKind::Trigger,
        Counted::Action => EventKind::Activity,
        Counted::Goal => EventKind::Goal,
        Counted::Norm => EventKind::Breach,
        Counted::Story => EventKind::Story,
    };
    event.kind == kind && event.name.as_deref() == Some(name)
}

impl World {
    /// How many ways there are to meet the conditions, out of how many, and each score that they lead to.
    fn survey(&self, census: &Census) -> Result<(f64, f64, BTreeMap<Key, f64>), Error> {
        self.require_remembered(&census.conditions, Span::NOWHERE)?;
        let facts = self.view().facts();
        let lowered = self.view().scope().with(census.score.iter().flat_map(|own| own.roles()));
        let (pattern, scope) =
            lowered.and_then(|own| own.pattern(&census.conditions, Span::NOWHERE)).map_err(Error::request)?;
        let slot = census.score.as_ref().map(|own| scope.slot(own)).transpose().map_err(Error::request)?;
        let (reader, mut count, mut scores) = (Reader::new(facts), 0.0, BTreeMap::new());
        // One search for each person, as a whole city's would be over the limit of a single rule.
        let cast: Vec<_> = self.view().cast().map(|person| Binding::of([person])).collect();
        for given in if pattern.role_count() == 0 { &[Binding::EMPTY] } else { &cast[..] } {
            reader.each(&pattern, given, |found| {
                count += 1.0;
                // A role can be someone who is also named, and nobody has a score toward themselves.
                let key = slot.map(|slot| slot.key(found)).filter(|key| key.first != key.second);
                scores.extend(key.map(|key| (key, facts.value(key).0.to_f64())));
            });
        }
        reader.finish().map_err(|_| Error::Request("a measure has too many ways to fill its roles".to_owned()))?;
        let ways = (0..pattern.role_count()).map(|taken| cast.len().saturating_sub(taken) as f64).product();
        Ok((count, ways, scores))
    }

    /// It is not a number if nobody fits.
    fn census(&self, census: &Census, start: &World) -> Result<f64, Error> {
        let (count, ways, scores) = self.survey(census)?;
        let mean = |of: &dyn Fn(Key, f64) -> f64| {
            scores.iter().map(|own| of(*own.0, *own.1)).sum::<f64>() / scores.len() as f64
        };
        Ok(match census.statistic {
            Statistic::Count => count,
            Statistic::Share => count / ways,
            Statistic::Mean => mean(&|_, value| value),
            Statistic::Spread => {
                let middle = mean(&|_, value| value);
                mean(&|_, value| (value - middle) * (value - middle)).sqrt()
            }
            Statistic::Lowest => scores.values().copied().fold(f64::NAN, f64::min),
            Statistic::Highest => scores.values().copied().fold(f64::NAN, f64::max),
            Statistic::Total => scores.values().sum(),
            Statistic::Movement => mean(&|key, value| (value - start.view().facts().value(key).0.to_f64()).abs()),
        })
    }
}

impl<'a> Meters<'a> {
    pub fn new(gauges: &'a [Gauge], world: &World, steps: u32) -> Result<Self, Error> {
        let quantities = || gauges.iter().flat_map(|own| std::iter::once(&own.quantity).chain(&own.per));
        let meter = |quantity: &Quantity| match quantity {
            Quantity::Change(_) | Quantity::Final(Census { statistic: Statistic::Movement, .. }) => {
                Meter::Start(Box::new(world.fork()))
            }
            Quantity::Times { .. } => Meter::Number(Some(0.0)),
            Quantity::Meetings => Meter::Pairs(BTreeSet::new()),
            _ => Meter::Number(None),
        };
        let compares = quantities().any(|own| matches!(own, Quantity::Individuality | Quantity::Achievement));
        let mut this = Self { gauges, meters: quantities().map(|own| (own, meter(own))).collect(), choices: None };
        this.hear(world, &[])?;
        Ok(Self { choices: compares.then(|| Tally::new(world, steps.into())), ..this })
    }

    /// Takes in one step.
    pub fn hear(&mut self, world: &World, events: &[Event]) -> Result<(), Error> {
        self.choices.iter_mut().for_each(|own| own.hear(world, events));
        for (quantity, meter) in &mut self.meters {
            match (quantity, meter) {
                (Quantity::Times { sort, name, accepted, from }, Meter::Number(Some(count))) => {
                    let fitting = events.iter().filter(|own| {
                        own.step >= i64::from(*from) && (accepted.is_none() || own.accepted == *accepted)
                    });
                    let sorts =
                        || Counted::ALL.into_iter().map(|own| own.1).filter(|&own| sort.is_none_or(|sort| sort == own));
                    *count += fitting.filter(|own| sorts().any(|sort| is_named(own, sort, &name.text))).count() as f64;
                }
                (Quantity::Until(conditions), Meter::Number(step @ None)) => {
                    let found = world.view().example(conditions, Span::NOWHERE).map_err(Error::request)?;
                    *step = found.map(|_| world.now() as f64);
                }
                (_, Meter::Pairs(pairs)) => {
                    let exchanges = events.iter().filter(|own| own.kind == EventKind::Exchange);
                    pairs.extend(exchanges.filter_map(|own| own.actor.clone().zip(own.target.clone())));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A measure has no value if nobody fits it, it never came about, or it would divide by zero.
    pub fn read(self, world: &World) -> Result<Vec<Option<f64>>, Error> {
        let study = self.choices.map(Tally::finish).unwrap_or_default();
        let read = |(quantity, meter): &(&Quantity, Meter)| {
            Ok(match (quantity, meter) {
                (Quantity::Change(census), Meter::Start(start)) => {
                    world.census(census, start)? - start.census(census, start)?
                }
                (Quantity::Final(census), Meter::Start(start)) => world.census(census, start)?,
                (Quantity::Final(census), _) => world.census(census, world)?,
                (Quantity::Individuality, _) => study.share,
                (Quantity::Achievement, _) => study.achievement,
                (_, Meter::Pairs(pairs)) => pairs.len() as f64,
                (_, Meter::Number(Some(number))) => *number,
                _ => f64::NAN,
            })
        };
        let mut values = self.meters.iter().map(read).collect::<Result<Vec<_>, Error>>()?.into_iter();
        let value = |gauge: &Gauge| {
            let (first, divisor) = (values.next()?, gauge.per.as_ref().map_or(Some(1.0), |_| values.next())?);
            Some(super::table::rounded(first / divisor)).filter(|own| own.is_finite())
        };
        Ok(self.gauges.iter().map(value).collect())
    }
}
