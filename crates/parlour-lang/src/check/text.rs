//! Makes sure that no text can be shown with a hole in it, in any language.

use parlour_model::{
    Amount, Arms, CONVICTIONS, Claim, Condition, Fact, FactTest, Lookup, Name, Phrase, Piece, Problem, Reaction,
    Severity, Sort, Span, Template, Test, Text, Truth, UNKNOWN, Voice, Who, Window, narration, roles_in,
};

use super::names::unknown;
use super::{Checker, Context};
use crate::parse::{FORMS, Grammar, VERBS};
use crate::suggest::{closest, suggest};

const PLURAL_KEYS: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];

/// Where a template stands.
#[derive(Clone, Copy)]
struct Site<'a> {
    span: Span,
    speaker: Option<&'a Who>,
    /// It is a phrase that all scenes share. Those cannot use phrases, so that none can include itself.
    shared: bool,
}

impl Checker<'_> {
    pub(super) fn text(&mut self, text: &mut Text, context: &Context, speaker: Option<&Who>) {
        self.in_each_language(text, |checker, template, span| {
            checker.template(template, context, Site { span, speaker, shared: false });
        });
    }

    pub(super) fn phrase(&mut self, phrase: &mut Phrase, context: &Context, shared: bool) {
        // Whoever speaks may use a phrase, and the scene's own first role will do to stand for them.
        let speaker = context.roles.first().map(|role| Who::Role(role.clone()));
        self.in_each_language(&mut phrase.text, |checker, template, span| {
            checker.template(template, context, Site { span, speaker: speaker.as_ref(), shared });
        });
    }

    /// One that is no scene's own. The engine's are handed roles and words.
    pub(super) fn shared_phrase(&mut self, phrase: &mut Phrase) {
        if [narration::SOMEBODY, narration::SOMETHING, narration::SOMEWHERE].contains(&&*phrase.name.text) {
            // They stand in for names, and have forms as names do.
            return self.plain_text(&mut phrase.text);
        }
        let mut context = Context::default();
        if phrase.name.text.starts_with(narration::PREFIX) {
            context.roles = narration::ROLES.map(|role| Name::new(role, phrase.name.span)).into();
            context.phrases = phrase.handed_words();
        }
        self.phrase(phrase, &context, true);
        if self.translation.is_some() {
            self.keep_declensions_within(&phrase.text.id, &mut phrase.text.template, phrase.text.span);
        }
    }

    pub(super) fn voice(&mut self, voice: &mut Voice) {
        let roles = Voice::ROLES.map(|role| Name::new(role, voice.name.span));
        if roles_in(&voice.conditions).iter().all(|role| role.text != roles[0].text) {
            let help = "a voice's conditions are about `speaker` and `listener`, as in `voice gruff when old(speaker)`";
            self.report(Problem::error(voice.name.span, "this voice does not say whose it is").help(help));
        }
        self.refuse_roles(&voice.conditions, &["hearer"], "in a voice, the one who is spoken to is `listener`");
        self.conditions(&voice.conditions, &Context::default().with_roles(&roles));
        for Phrase { name, .. } in voice.locutions.iter().filter(|phrase| !phrase.name.text.contains('.')) {
            let defaults = self.names.shared_phrases.iter().map(String::as_str);
            if let Some(meant) = closest(&name.text, defaults).filter(|meant| *meant != name.text) {
                let problem = Problem::warning(name.span, format!("the world has no phrase `{}`", name.text));
                self.report(problem.help(format!("did you mean `{meant}`?")));
            }
        }
        voice.locutions.iter_mut().for_each(|phrase| self.shared_phrase(phrase));
    }

    /// Such a role would stand for anybody at all.
    fn refuse_roles(&mut self, conditions: &[Condition], names: &[&str], help: &str) {
        for role in roles_in(conditions).into_iter().filter(|role| names.contains(&role.text.as_str())) {
            self.report(
                Problem::error(role.span, format!("`{}` means nobody in particular here", role.text)).help(help),
            );
        }
    }

    /// `context` is its fact's.
    pub(super) fn reaction(&mut self, reaction: &mut Reaction, context: &Context) {
        let hearer = Name::new(reaction.role(), reaction.text.span);
        if reaction.is_targets && !context.has_role(&hearer.text) {
            return self
                .report(Problem::error(hearer.span, "this fact is about one person, so nobody can hear it `as y`"));
        }
        self.refuse_roles(&reaction.conditions, &Voice::ROLES, "in a reaction, the one who says it is `hearer`");
        let context = self.conditions(&reaction.conditions, &context.with_roles([&hearer]));
        self.text(&mut reaction.text, &context, Some(&Who::Role(hearer)));
    }

    pub(super) fn plain_text(&mut self, text: &mut Text) {
        if !self.sound(Span::NOWHERE, |checker| checker.keep_declension(&text.id, &mut text.template, text.span)) {
            return text.template.clear();
        }
        self.in_each_language(text, |checker, template, span| drop(checker.declension(template, span)));
        if text.as_plain().is_none() {
            self.keep_declension(&text.id, &mut text.template, text.span);
        }
    }

    /// Checks a text, and then takes its translation if that passes the same check.
    fn in_each_language(&mut self, text: &mut Text, check: impl Fn(&mut Self, &Template, Span)) {
        if !self.sound(Span::NOWHERE, |checker| check(checker, &text.template, text.span)) {
            return text.template.clear();
        }
        let grammar = Grammar::new(&self.names.characters, &self.names.nouns, self.names.calendar);
        let Some((span, parsed)) = self.translation.as_mut().and_then(|all| all.of(text, grammar)) else { return };
        let before = self.problems.len();
        match &parsed {
            Ok(template) => check(self, template, span),
            Err(problem) => self.report(problem.clone()),
        }
        let (faults, mut warnings): (Vec<_>, Vec<_>) =
            self.problems.drain(before..).partition(|problem| problem.severity > Severity::Warning);
        match (faults.into_iter().next(), parsed) {
            (Some(fault), _) => {
                let message = format!("this translation is not used: {}", fault.message);
                self.report(Problem { severity: Severity::Warning, span, message, help: fault.help });
            }
            (None, parsed) => {
                // What the original was warned of need not be said twice.
                warnings.retain(|warning| {
                    self.problems.iter().all(|earlier| earlier.message != warning.message || earlier.span != text.span)
                });
                self.problems.append(&mut warnings);
                text.template = parsed.unwrap_or_default();
            }
        }
    }

    fn template(&mut self, template: &Template, context: &Context, site: Site) {
        template.iter().for_each(|piece| self.piece(piece, context, site));
    }

    fn piece(&mut self, piece: &Piece, context: &Context, site: Site) {
        match piece {
            Piece::Words(_) | Piece::Figure | Piece::Article(_) => {}
            Piece::Name(name) => self.name_tag(name, context, site),
            Piece::People(people, _) => people.iter().for_each(|who| _ = self.named(who, context, site.span)),
            Piece::Verb(who, _) => _ = self.named(who, context, site.span),
            Piece::InCase(subject, case) => {
                self.declensions.asked_for.push(Name::new(&case.text, site.span));
                self.piece(subject, context, site);
            }
            Piece::Kinship(one, other) => {
                self.with_lives(site.span);
                self.person(one, context, site.span);
                self.person(other, context, site.span);
            }
            Piece::Locution(who, name) => {
                self.person(who, context, site.span);
                if self.names.phrases.contains_key(&name.text) {
                    return self.phrase_use(name, Some(who), site);
                }
                let forms = FORMS.iter().map(|form| form.0).chain(VERBS.iter().map(|verb| verb[0]));
                let problem =
                    Problem::error(name.span, format!("`{}` is not a pronoun, a verb or a phrase", name.text))
                        .help("pronouns are written they, them, their, theirs and themself, whoever they stand for");
                self.report(suggest(problem, &name.text, forms.chain(self.names.phrases.keys().map(String::as_str))));
            }
            Piece::Variants(choices) => choices.iter().for_each(|choice| self.template(choice, context, site)),
            Piece::If(arms) => {
                for (conditions, template) in arms {
                    let inside = self.conditions(conditions, context);
                    self.template(template, &inside, site);
                }
            }
            Piece::Select(who, arms) => {
                self.named(who, context, site.span);
                for key in arms
                    .iter()
                    .filter_map(|arm| arm.0.as_ref())
                    .filter(|key| !self.names.pronouns.contains(&key.text) && key.text != UNKNOWN)
                {
                    self.problems.push(unknown(key, "set of pronouns", &self.names.pronouns));
                }
                self.arms(arms, context, site);
            }
            Piece::Amount(Amount::Conviction(fact), arms) => {
                self.score(fact, context);
                for key in arms.iter().filter_map(|arm| arm.0.as_ref()) {
                    self.is_one_of(key, "strength of conviction", CONVICTIONS);
                }
                if arms.is_empty() {
                    let help =
                        "give them as in `{conviction of x on bridge: weak: I suppose | strong: I swear | I think}`";
                    self.report(Problem::error(site.span, "this tag has no wordings to choose from").help(help));
                }
                self.arms(arms, context, site);
            }
            Piece::Amount(amount, arms) => {
                match amount {
                    Amount::Score(fact) | Amount::Conviction(fact) => self.score(fact, context),
                    Amount::Count(group) => drop(self.group(group, context)),
                }
                for key in arms.iter().filter_map(|arm| arm.0.as_ref()) {
                    if !PLURAL_KEYS.contains(&key.text.as_str()) && key.text.parse::<u32>().is_err() {
                        let problem = Problem::error(key.span, format!("`{}` is not a plural form", key.text));
                        self.report(problem.help(format!("use a number, or one of: {}", PLURAL_KEYS.join(", "))));
                    }
                }
                self.arms(arms, context, site);
            }
            Piece::Lookup(lookup, fallback) => {
                let sound = self.sound(Span::NOWHERE, |checker| checker.lookup(lookup, context, site));
                match fallback {
                    Some(fallback) => self.template(fallback, context, site),
                    None if !sound || self.incomplete || context.held.iter().any(|held| self.assures(held, lookup)) => {}
                    None => self.report(Problem::error(site.span, format!("{} may find nothing", described(lookup))).help(
                        "require the same thing in the scene's `when`, or give a fallback after a bar: `{… | that other time}`",
                    )),
                }
            }
        }
    }

    fn arms(&mut self, arms: &Arms, context: &Context, site: Site) {
        arms.iter().for_each(|(_, template)| self.template(template, context, site));
        if arms.last().is_some_and(|(key, _)| key.as_ref().is_some_and(|key| key.text != "other")) {
            let help = "end it with a wording that has no key, as in `{x is he: lad | she: lass | friend}`";
            self.report(
                Problem::error(site.span, "a choice in this text has no wording for every other case").help(help),
            );
        }
    }

    fn name_tag(&mut self, name: &Name, context: &Context, site: Site) {
        let text = &name.text;
        if context.has_role(text) || context.phrases.contains(text) {
            return;
        }
        if self.names.phrases.contains_key(text) {
            return self.phrase_use(name, site.speaker, site);
        }
        let lost_role = self.incomplete && text.chars().count() == 1;
        if !self.names.characters.contains(text) && !self.names.nouns.declared.contains(text) && !lost_role {
            let roles = context.roles.iter().map(|role| &role.text);
            let known = roles.chain(&context.phrases).chain(self.names.phrases.keys()).chain(&self.names.characters);
            let mut problem = unknown(name, "role, phrase or character", known);
            let roles: Vec<_> = context.roles.iter().map(|role| format!("`{}`", role.text)).collect();
            if problem.help.is_none() && !roles.is_empty() {
                problem = problem
                    .help(format!("this scene's roles are {}; another must come from its `when`", roles.join(", ")));
            }
            self.report(problem);
        }
    }

    fn phrase_use(&mut self, name: &Name, speaker: Option<&Who>, site: Site) {
        let lacking = match speaker {
            _ if site.shared => {
                return self.report(Problem::error(name.span, "a shared phrase cannot use another phrase"));
            }
            _ if self.names.shared_phrases.contains(&name.text) => None,
            Some(Who::Character(who)) => {
                (!self.names.locutions.contains(&(who.text.clone(), name.text.clone()))).then(|| who.text.clone())
            }
            Some(_) => self.names.phrases.get(&name.text).cloned().flatten(),
            None => Some("the narrator".to_owned()),
        };
        if let Some(lacking) = lacking {
            let problem = Problem::warning(
                name.span,
                format!("{lacking} has no words for `{}`, and so borrows another's", name.text),
            );
            self.report(
                problem.help(format!("give everyone a default with `phrase {} \"…\"`", crate::print::name(&name.text))),
            );
        }
    }

    fn lookup(&mut self, lookup: &Lookup, context: &Context, site: Site) {
        match lookup {
            Lookup::Thing(query) => self.thing_query(query, context, site.span),
            Lookup::Retelling(FactTest { fact, test, times, .. }) => {
                let is_label = self.single_fact(fact, context).is_none_or(|shape| shape.sort == Sort::Label);
                if !is_label || *test != Test::Is(Truth::True) || *times > 1 {
                    let help = "write it as in `{retell mean(y, x) within 10 turns}`";
                    self.report(Problem::error(fact.name.span, "only a label or an exchange can be retold").help(help));
                }
            }
            Lookup::Member(fact) => {
                if self.fact(fact, context).is_some_and(|shape| shape.members.is_empty()) {
                    self.report(Problem::error(fact.name.span, "`which` takes a category"));
                }
            }
        }
    }

    /// Whether a lookup must find something when the condition holds.
    fn assures(&self, condition: &Condition, lookup: &Lookup) -> bool {
        let implies = |held: &FactTest, fact: &Fact, window: Option<Window>| {
            let shape = self.names.facts.get(&fact.name.text);
            let usual = if shape.is_some_and(|shape| shape.sort == Sort::Label) { Window::EVER } else { Window::NOW };
            let covers = |(at, who): (usize, &Who)| {
                matches!(who, Who::Anyone) || held.fact.people.get(at).is_some_and(|known| known.same_as(who))
            };
            (held.fact.name.text == fact.name.text
                || shape.is_some_and(|shape| shape.members.contains(&held.fact.name.text)))
                && held.fact.link == fact.link
                && held.test == Test::Is(Truth::True)
                && fact.people.iter().enumerate().all(covers)
                && window.unwrap_or(usual).contains(held.window.unwrap_or(usual))
        };
        !condition.negated
            && match (&condition.claim, lookup) {
                (Claim::All(parts), _) => parts.iter().any(|part| self.assures(part, lookup)),
                (Claim::Either(parts), _) => parts.iter().all(|part| self.assures(part, lookup)),
                (Claim::Fact(held), Lookup::Member(fact)) => implies(held, fact, None),
                (Claim::Fact(held), Lookup::Retelling(test)) => implies(held, &test.fact, test.window),
                (Claim::Sequence { stages, .. }, Lookup::Retelling(test)) => {
                    stages.iter().flatten().any(|held| implies(held, &test.fact, test.window))
                }
                (Claim::Things { query: held, .. }, Lookup::Thing(query)) => {
                    let held_quality = held.quality.as_ref().map(|quality| &quality.text);
                    query.quality.as_ref().is_none_or(|quality| held_quality == Some(&quality.text))
                        && query
                            .links
                            .iter()
                            .all(|(who, link)| held.links.iter().any(|own| own.0.same_as(who) && own.1 == *link))
                }
                _ => false,
            }
    }
}

fn described(lookup: &Lookup) -> String {
    format!("`{}`", crate::print::template(&vec![Piece::Lookup(lookup.clone(), None)]))
}
