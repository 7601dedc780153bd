//! The dense evaluator, the outward one and the tracking of matches, against a plain evaluator, on random worlds.

mod generate;
mod plain;

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour_core::{Cause, CharacterId, Entry, EventId, Facts, Key, Stream, Value, Viewpoint};
use parlour_model::{Condition, Number, Reach, Sort, Span};
use parlour_rules::{Matches, Memory, Reader, Rule, Scope, Scores, Strategy, Vocabulary};
use proptest::prelude::{ProptestConfig, any, proptest};
use proptest::test_runner::RngSeed;

use self::generate::{Dice, name};
use self::plain::Plain;

const TABLES: usize = 2;

struct Game<'a> {
    dice: Dice<'a>,
    vocabulary: &'a Vocabulary,
    facts: Facts,
    plain: Plain,
    events: u32,
}

impl Game<'_> {
    /// Makes some random writes, and perhaps moves the clock first. Returns them, with where they were filed.
    fn stir(&mut self, writes: usize) -> Vec<(Key, Entry)> {
        for _ in 0..self.dice.pick(&[0, 1, 1, 1, 2]) {
            self.facts.advance_to(self.facts.now() + 1);
            self.plain.tick();
        }
        let mut written = Vec::new();
        for _ in 0..self.dice.below(writes) {
            let (kind, people) = (self.dice.pick(&self.plain.kinds), self.plain.people);
            let first = self.dice.below(people);
            let alone = kind.reach == Reach::Personal || (kind.sort == Sort::Label && self.dice.below(5) == 0);
            let second = (!alone).then(|| (first + 1 + self.dice.below(people - 1)) % people);
            let value = match kind.sort {
                Sort::Score => self.dice.below(5) as i64,
                Sort::Label => 1,
                _ => self.dice.pick(&[0, 1, 1]),
            };
            self.plain.write((kind.name.text.clone(), first, second), value);
            self.events += 1;
            let [first, second] =
                [Some(first), second].map(|p| p.map_or(CharacterId::NOBODY, |p| CharacterId(p as u32)));
            self.vocabulary.filings(Key { kind: self.vocabulary.fact(&kind.name).unwrap(), first, second }, |key| {
                let (value, cause) = (Value(Number::whole(value)), Cause::Event(EventId(self.events)));
                let entry = Entry { step: self.facts.now(), value, cause, fade: None };
                self.facts.append(key, entry);
                written.push((key, entry));
            });
        }
        written
    }
}

fn agree(seed: u64, people: usize, most_roles: usize, rule_count: usize, rounds: usize) {
    let world = generate::world(people);
    let vocabulary = Vocabulary::new(&world).unwrap();
    let mut roster = parlour_core::Roster::default();
    for character in &world.characters {
        roster.add(parlour_core::Person { id: character.name.text.as_str().into(), ..Default::default() }, 0);
    }
    let mut game = Game {
        dice: Dice { stream: Stream::new(seed, "oracle"), world: &world },
        vocabulary: &vocabulary,
        facts: Facts::new(vocabulary.store_kinds(), roster, 0),
        plain: Plain::new(world.facts.clone(), people),
        events: 0,
    };
    let (mut rules, mut sources) = (Vec::new(), Vec::<(Vec<String>, Vec<Condition>)>::new());
    for at in 0..rule_count {
        let roles = &["x", "y", "z", "w"][..1 + game.dice.below(most_roles)];
        // Some rules share their conditions, as real ones do. The plain evaluator is too slow for counts in a crowd.
        let shared =
            sources.last().filter(|last| last.0.len() == roles.len() && at % 2 == 1).map(|last| last.1.clone());
        let mut conditions = shared.unwrap_or_else(|| game.dice.conditions(roles, if people > 10 { 2 } else { 0 }));
        if people > 10 && roles.len() > 2 {
            // Three loose roles in a crowd would be refused for exploding.
            conditions.insert(0, generate::friends(game.dice.pick(&roles[..2]), "z"));
        }
        let names: Vec<_> = roles.iter().map(|role| name(role)).collect();
        let (pattern, scope) =
            Scope::new(&vocabulary).with(&names).unwrap().pattern(&conditions, Span::NOWHERE).unwrap();
        let holder = game.dice.below(roles.len());
        let target = Some((holder + game.dice.below(roles.len())) % roles.len()).filter(|target| *target != holder);
        let (weight, once) = (Number::whole(game.dice.pick(&[-3, 1, 10, 100])), game.dice.below(4) == 0);
        rules.push(Rule {
            pattern,
            table: at % TABLES,
            holder: holder as u8,
            target: target.map(|t| t as u8),
            weight,
            once,
        });
        sources.push((scope.role_names(), conditions));
    }
    (0..game.dice.below(4)).for_each(|_| drop(game.stir(4 * people)));

    let rules: Arc<[Rule]> = rules.into();
    let scores = |strategy| Scores::new(Arc::clone(&rules), TABLES, &game.facts, strategy).unwrap();
    let mut evaluators = [scores(Strategy::Automatic), scores(Strategy::Outward)];
    assert!(evaluators[0].is_dense() && !evaluators[1].is_dense());
    let mut tracked = Matches::new(rules.iter().map(|rule| rule.pattern.clone()).collect(), &game.facts).unwrap();
    let mut memory = Memory::new(vocabulary.store_kinds());
    rules.iter().for_each(|rule| memory.note(&rule.pattern));
    for round in 0..rounds {
        let mut wanted = BTreeMap::new();
        for (at, (rule, (roles, conditions))) in rules.iter().zip(&sources).enumerate() {
            let matches = game.plain.matches(roles, conditions);
            let found = tracked.after(at, None).map(|(binding, _)| binding.people().map(CharacterId::index).collect());
            assert_eq!(found.collect::<Vec<Vec<_>>>(), matches, "round {round}: {conditions:#?}");
            let pair =
                |tuple: &Vec<usize>| (tuple[rule.holder as usize], tuple[rule.target.unwrap_or(rule.holder) as usize]);
            let mut pairs: Vec<_> = matches.iter().map(pair).collect();
            if rule.once {
                pairs.sort_unstable();
                pairs.dedup();
            }
            pairs.into_iter().for_each(|pair| *wanted.entry((rule.table, pair)).or_insert(Number::ZERO) += rule.weight);
        }
        if round == rounds - 1 {
            evaluators[0].rescore().unwrap();
        }
        let reader = Reader::new(&game.facts);
        for (table, from, to) in
            (0..TABLES * people * people).map(|at| (at % TABLES, at / TABLES / people, at / TABLES % people))
        {
            let (pair, wanted) = ((CharacterId(from as u32), CharacterId(to as u32)), wanted.get(&(table, (from, to))));
            for scores in &evaluators {
                let mut explained = Number::ZERO;
                scores.explain(&reader, table, pair, |rule, _| explained += rules[rule].weight);
                let found = [scores.total(&reader, table, pair), explained];
                assert_eq!(
                    found,
                    [wanted.copied().unwrap_or_default(); 2],
                    "round {round}, dense: {}",
                    scores.is_dense()
                );
            }
        }
        for (key, entry) in game.stir(2 * people) {
            evaluators.iter_mut().for_each(|scores| scores.written(key, &entry));
            tracked.written(key, &entry);
        }
        evaluators.iter_mut().for_each(|scores| scores.refresh(&game.facts).unwrap());
        tracked.refresh(&game.facts).unwrap();
        // The plain evaluator forgets nothing, and the answers must still agree.
        let now = game.facts.now();
        for person in (0..people as u32).map(CharacterId) {
            game.facts.revise(person, |key, cell| {
                cell.thin(|entries| _ = memory.thin(key.kind, entries, now, now));
                // As a city does, with a label that no rule can reach.
                !(vocabulary.kind(key.kind).is_label()
                    && memory.is_out_of_reach(key.kind, cell.entries().last().unwrap(), now))
            });
        }
    }
}

/// `PARLOUR_CASES` asks for more cases, as the slow tier does. `PROPTEST_CASES` would override the smaller share that a costly property takes.
fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: std::env::var("PARLOUR_CASES").map_or(256, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn evaluators_agree_on_small_casts(seed in any::<u64>(), people in 2_usize..6) {
        agree(seed, people, 4, 8, 10);
    }

    #[test]
    fn forgetting_changes_no_answer_in_a_long_game(seed in any::<u64>()) {
        agree(seed, 3, 2, 4, 60);
    }
}

/// In a crowd, the plain evaluator can take minutes over one case, and `proptest!` lets `PROPTEST_CASES` raise the count.
fn a_few_cases<S: proptest::strategy::Strategy>(inputs: S, check: impl Fn(S::Value)) {
    let mut runner = proptest::test_runner::TestRunner::new(ProptestConfig { cases: 3, ..seeded() });
    let passes = |input| {
        check(input);
        Ok(())
    };
    runner.run(&inputs, passes).unwrap();
}

#[test]
fn evaluators_agree_where_a_row_is_several_words() {
    a_few_cases((any::<u64>(), 63_usize..67), |(seed, people)| agree(seed, people, 2, 6, 3));
}

#[test]
fn evaluators_agree_on_third_roles_in_a_crowd() {
    a_few_cases(any::<u64>(), |seed| agree(seed, 65, 3, 4, 2));
}

#[test]
fn evaluators_agree_where_a_row_fills_its_registers() {
    for people in [8, 9, 18, 32, 33] {
        a_few_cases(any::<u64>(), |seed| agree(seed ^ people as u64, people, 3, 8, 1));
    }
}
