//! Checks what people tell, ask, find out and keep to themselves.

use parlour_model::{AS, Assertion, Disclosure, Display, Fact, Matter, Nature, Problem, Sort, Span, WAS_AT, Who};

use super::{Checker, Context};

impl Checker<'_> {
    pub(super) fn disclosure(
        &mut self,
        Disclosure { teller, hearer, matter, span, .. }: &Disclosure,
        context: &Context,
    ) {
        match teller {
            Some(teller) => self.confiding([teller, hearer], context, *span),
            None => {
                self.person(hearer, context, *span);
                self.needs_knowledge(*span, "`learns`");
            }
        }
        match matter {
            Matter::Confidence => {}
            Matter::Assertion(assertion) => self.assertion(assertion, context),
            Matter::Subject(subject) => {
                self.needs_knowledge(*span, "`asks`");
                self.named(subject, context, *span);
            }
            Matter::Whereabouts(who, _) => {
                self.needs_whereabouts(*span);
                self.person(who, context, *span);
            }
        }
    }

    fn needs_whereabouts(&mut self, span: Span) {
        self.needs_knowledge(span, "saying where someone was");
        if self.names.nouns.is_current
            && self.names.has_knowledge
            && !self.names.fates.iter().any(|name| name == WAS_AT)
        {
            let problem =
                Problem::error(span, format!("this world's own `{WAS_AT}` hides the engine's, which this needs"));
            self.report(problem.help("choose another name for it"));
        }
    }

    pub(super) fn assertion(&mut self, Assertion { fact, is_denial, turns_ago }: &Assertion, context: &Context) {
        let span = fact.name.span;
        if fact.name.text == WAS_AT
            && (self.names.fates.contains(&fact.name.text) || !self.names.facts.contains_key(WAS_AT))
        {
            self.needs_whereabouts(span);
            for (who, nature) in fact.people.iter().zip([Nature::Person, Nature::Place]) {
                self.named_as(nature, who, context, span);
            }
            if fact.people.len() != 2 || !fact.particulars.is_empty() {
                self.report(Problem::error(span, "say who was where, as in `x was at inn`"));
            }
            return;
        }
        let bare = Fact { particulars: Vec::new(), ..fact.clone() };
        let Some(shape) = self.single_fact(&bare, context) else { return };
        self.particulars(fact, &shape, context);
        if fact.link.is_some() {
            return self.report(Problem::error(span, "only a trait, status, relationship or label can be told"));
        }
        self.is_secret(&fact.name);
        if *is_denial || turns_ago.is_some() {
            self.needs_knowledge(span, if *is_denial { "a denial" } else { "a time for what is told" });
        }
        if turns_ago.is_some() && shape.sort != Sort::Label {
            self.report(Problem::error(span, "only a label can be given a time"));
        } else if let Some(guise) = fact.particulars.iter().find(|detail| detail.word.text == AS) {
            let help = "tell the deed of the guise, as in `stole(hood, y)`, or who wore it, as in `wore(x, hood)`";
            self.report(Problem::error(guise.word.span, "`as` cannot be told").help(help));
        }
    }

    /// `the news is stole(z)`.
    pub(super) fn news(&mut self, fact: &Fact, context: &Context) {
        let span = fact.name.span;
        self.needs_knowledge(span, "testing the news");
        if !context.has_news && !self.incomplete {
            let problem = Problem::error(span, "there is no news here");
            self.report(
                problem.help("it can be tested in the conditions of an exchange that `passes on news` or `confronts`"),
            );
        }
        let Some(shape) = self.fact(fact, context) else { return };
        if fact.link.is_some() || fact.particulars.iter().any(|detail| detail.word.text == AS) {
            self.report(Problem::error(span, "news is a trait, status, relationship or label, with no `as`"));
        } else if shape.members.is_empty() {
            self.is_secret(&fact.name);
        }
    }

    pub(super) fn silences(&mut self, display: &Display) {
        for silence in &display.silences {
            let roles = std::iter::once(&silence.who).chain(silence.company.iter().filter_map(Who::role));
            let context = Context { has_news: true, ..Context::default() }.with_roles(roles);
            silence.company.iter().for_each(|company| self.person(company, &context, silence.who.span));
            self.new_roles(&context, &Context::default());
            self.conditions(&[std::slice::from_ref(&silence.news), &display.conditions].concat(), &context);
        }
    }
}
