use parlour_model::{
    Branch, Condition, Consideration, Exchange, Leaning, Name, Number, Outcome, Problem, Scene, Sequel, Text, Theory,
    Want, Who,
};

use super::replies::is_replies;
use super::triggers::chance;
use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Parsed};

/// Each verb, whether it is the responder's, and whether its weight counts against.
const LEANINGS: [(&str, (bool, bool)); 4] =
    [("prefers", (false, false)), ("avoids", (false, true)), ("welcomes", (true, false)), ("resists", (true, true))];

/// What the lines of an exchange need to know of it, and add to it.
pub(super) struct Header {
    pub actor: Name,
    pub responder: Name,
    pub responses: Vec<Leaning>,
    /// How many ways, or how many replies, the line in hand is within.
    pub depth: usize,
}

/// Whether a line is of an exchange as a whole, and no part of a scene.
fn is_of_the_whole(cursor: &Cursor) -> bool {
    let words = ["when", "only", "with", "disabled", "facets", "urged", "accepted", "rejected", "way"];
    LEANINGS.iter().any(|(verb, _)| cursor.is(1, verb))
        || (words.iter().any(|word| cursor.is(0, word)) && !cursor.is(1, ":") && !cursor.is(1, "("))
}

/// Reads facets or urges, if they come next.
fn leaning_of_character(cursor: &mut Cursor, branch: &mut Branch) -> Parsed<bool> {
    if !cursor.is(1, ":") && cursor.eat_keyword("facets") {
        branch.facets.extend(super::mind::degrees(cursor, "a facet")?);
    } else if cursor.eat("urged by") {
        branch.urges.extend(cursor.list(|cursor| Ok((cursor.name("a personal score")?, cursor.weight()?)))?);
    } else {
        return Ok(false);
    }
    Ok(true)
}

impl Parser<'_> {
    /// Reads a condition or a weight of a goal or a plan, if one comes next.
    pub(super) fn gate_line(
        &mut self,
        cursor: &mut Cursor,
        block: &Block,
        gate: &mut Branch,
        actor: &Name,
    ) -> Parsed<bool> {
        if LEANINGS.iter().any(|(verb, (responds, _))| !responds && cursor.is(1, verb)) {
            let mut header = Header { actor: actor.clone(), responder: actor.clone(), responses: Vec::new(), depth: 0 };
            return self.leaning(cursor, block, gate, &mut header).map(|()| true);
        }
        Ok(leaning_of_character(cursor, gate)? || self.when(cursor, &mut gate.conditions)?)
    }

    /// Reads `when …` into the list, if it comes next.
    pub(super) fn when(&self, cursor: &mut Cursor, conditions: &mut Vec<Condition>) -> Parsed<bool> {
        let found = cursor.eat("when");
        if found {
            conditions.extend(self.grammar.conditions(cursor)?);
        }
        Ok(found)
    }

    pub(super) fn header_when(&mut self, cursor: &mut Cursor, conditions: &mut Vec<Condition>) {
        self.rest_of_line(cursor, |parser, cursor| match parser.when(cursor, conditions)? || cursor.is_done() {
            true => Ok(()),
            false => Err(cursor.suggesting(cursor.expected("`when` or the end of the line"), &["when"])),
        });
    }

    pub(super) fn lone_consideration(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let consideration = self.consideration(cursor, block)?;
        self.draft.world.considerations.push(consideration);
        Ok(Took::Block)
    }

    fn consideration(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Consideration> {
        let mut rule = Consideration { name: cursor.name("a name in \"double quotes\"")?, ..Consideration::default() };
        self.guarded(rule.name.span, |parser| {
            parser.header_when(cursor, &mut rule.conditions);
            parser.each_line(block, |parser, cursor| {
                if cursor.eat("counts once") {
                    rule.once = true;
                } else if cursor.eat("disabled") {
                    rule.disabled = true;
                } else if cursor.is(1, "wants") {
                    let (start, mut want) = (cursor.here(), parser.want(cursor)?);
                    cursor.expect(":").map_err(|problem| problem.help("the weight follows a colon, as in `: +3`"))?;
                    (want.weight, want.span) = (cursor.weight()?, start.to(cursor.previous));
                    rule.wants.push(want);
                } else if !parser.when(cursor, &mut rule.conditions)? {
                    return Err(cursor.expected_one_of(&["when", "x wants", "counts once", "disabled"]));
                }
                Ok(())
            });
        });
        Ok(rule)
    }

    /// `x wants trust(y, x) down`, with no weight yet.
    pub(super) fn want(&self, cursor: &mut Cursor) -> Parsed<Want> {
        let (start, who) = (cursor.here(), self.grammar.who(cursor)?);
        cursor.expect("wants")?;
        let intent = self.grammar.intent(cursor)?;
        Ok(Want { who, intent, weight: Number::ZERO, span: start.to(cursor.previous) })
    }

    pub(super) fn theory(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let mut theory = Theory { name: cursor.name("a name in \"double quotes\"")?, ..Theory::default() };
        self.guarded(theory.name.span, |parser| parser.header_when(cursor, &mut theory.gate));
        for child in &block.children {
            // A fault in one consideration spoils only that one, but a fault in the gate spoils them all.
            let spoils = if child.tokens[0].is("consider") { child.span() } else { theory.name.span };
            self.guarded(spoils, |parser| {
                parser.each_block(std::slice::from_ref(child), |parser, cursor, block| {
                    if cursor.eat("consider") {
                        theory.considerations.push(parser.consideration(cursor, block)?);
                        return Ok(Took::Block);
                    }
                    let gated = parser.when(cursor, &mut theory.gate)?;
                    if gated { Ok(Took::Line) } else { Err(cursor.expected_one_of(&["when", "consider"])) }
                });
            });
        }
        self.draft.world.theories.push(theory);
        Ok(Took::Block)
    }

    pub(super) fn exchange(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the exchange")?;
        cursor.expect("(").map_err(|problem| problem.help("name its roles, as in `exchange greet(x, y)`"))?;
        let actor = self.grammar.role(cursor)?;
        let target = cursor.eat(",").then(|| self.grammar.role(cursor)).transpose()?;
        cursor
            .expect(")")
            .map_err(|problem| problem.help("a third party comes in through `when`, as in `when friends(x, z)`"))?;
        let mut header = Header {
            actor: actor.clone(),
            responder: target.as_ref().unwrap_or(&actor).clone(),
            responses: Vec::new(),
            depth: 0,
        };
        let (mut intent, mut business, mut called, mut is_bark) = (None, None, Text::naming(&name), false);
        let (mut root, mut is_step) = (Branch::new(None, Sequel::Branches(Vec::new()), name.span), false);
        // An exchange that has replies of its own needs no `accepted` above its opening lines.
        let outcome = || Sequel::Outcome(Box::new(Outcome::new(true, None, Scene::default())));
        let mut opening = block
            .children
            .iter()
            .find(|line| is_replies(&line.cursor()))
            .map(|line| Branch::new(None, outcome(), line.span()));
        self.guarded(name.span, |parser| {
            parser.rest_of_line(cursor, |parser, cursor| {
                intent = cursor.is(0, "to").then(|| parser.grammar.intent(cursor)).transpose()?;
                parser.when(cursor, &mut root.conditions).map(drop)
            });
            parser.each_block(&block.children, |parser, cursor, block| {
                if cursor.eat("called") {
                    called = parser.text(cursor)?;
                    return Ok(Took::Line);
                } else if cursor.eat("only as a bark") {
                    is_bark = true;
                    return Ok(Took::Line);
                } else if cursor.eat("only as a step") {
                    is_step = true;
                    return Ok(Took::Line);
                } else if let Some(found) = cursor.choose(&super::knowledge::BUSINESSES) {
                    business = Some(found);
                    return Ok(Took::Line);
                }
                match &mut opening {
                    Some(opening) if !is_of_the_whole(cursor) => {
                        parser.branch_line(cursor, block, opening, &mut header)
                    }
                    _ => parser.branch_line(cursor, block, &mut root, &mut header),
                }
            });
        });
        if let Sequel::Branches(branches) = &mut root.sequel {
            branches.extend(opening);
        }
        self.draft.world.exchanges.push(Exchange {
            name,
            called,
            actor,
            target,
            intent,
            responses: header.responses,
            business,
            is_bark,
            is_step,
            root,
        });
        Ok(Took::Block)
    }

    pub(super) fn branch_line(
        &mut self,
        cursor: &mut Cursor,
        block: &Block,
        branch: &mut Branch,
        header: &mut Header,
    ) -> Parsed<Took> {
        if cursor.peek(1).is_none() && cursor.eat("disabled") {
            branch.disabled = true;
        } else if cursor.eat("only once") {
            branch.is_once = true;
        } else if let Some(chance) = chance(cursor)? {
            branch.chance = Some(chance);
        } else if is_replies(cursor)
            && let Sequel::Outcome(outcome) = &mut branch.sequel
        {
            return self.replies(cursor, block, outcome, header);
        } else if LEANINGS.iter().any(|(verb, _)| cursor.is(1, verb)) {
            self.leaning(cursor, block, branch, header)?;
        } else if leaning_of_character(cursor, branch)? {
        } else if !self.when(cursor, &mut branch.conditions)? {
            match &mut branch.sequel {
                Sequel::Outcome(outcome) if cursor.eat_keyword("salience") => outcome.salience = Some(cursor.weight()?),
                Sequel::Outcome(outcome) if outcome.form.is_some() && cursor.eat("as a refusal") => {
                    outcome.is_refusal = true
                }
                Sequel::Outcome(outcome) if outcome.replies.is_some() => {
                    let help = "indent it under one of the replies, or move it above them";
                    return Err(Problem::error(block.span(), "the replies come last in their scene").help(help));
                }
                Sequel::Outcome(outcome) => self.scene_line(cursor, &mut outcome.scene)?,
                Sequel::Branches(_) if self.shared_impact_line(cursor, &mut branch.impact)? => {}
                Sequel::Branches(branches) => {
                    branches.push(self.branch(cursor, block, header)?);
                    return Ok(Took::Block);
                }
            }
        }
        Ok(Took::Line)
    }

    fn branch(&mut self, cursor: &mut Cursor, block: &Block, header: &mut Header) -> Parsed<Branch> {
        let sequel = match cursor.choose(&[("accepted", Some(true)), ("rejected", Some(false)), ("way", None)]) {
            Some(Some(accepted)) => Sequel::Outcome(Box::new(Outcome::new(accepted, None, Scene::default()))),
            Some(None) if header.depth == parlour_model::limits::WAY_DEPTH => {
                return Err(Problem::error(block.span(), format!("ways may be nested {} deep at most", header.depth)));
            }
            Some(None) => Sequel::Branches(Vec::new()),
            None => {
                let known = [
                    "accepted",
                    "rejected",
                    "way",
                    "when",
                    "x prefers",
                    "x avoids",
                    "y welcomes",
                    "y resists",
                    "facets",
                    "seen by",
                ];
                let problem = cursor.expected("an outcome, a condition or a rule of the exchange");
                return Err(
                    cursor.suggesting(problem.help("lines and effects go under `accepted` or `rejected`"), &known)
                );
            }
        };
        let mut branch = Branch::new(cursor.quoted_name()?.map(|name| name.text), sequel, block.span());
        self.header_when(cursor, &mut branch.conditions);
        header.depth += 1;
        self.each_block(&block.children, |parser, cursor, block| {
            parser.branch_line(cursor, block, &mut branch, header)
        });
        header.depth -= 1;
        Ok(branch)
    }

    fn leaning(&mut self, cursor: &mut Cursor, block: &Block, branch: &mut Branch, header: &mut Header) -> Parsed<()> {
        let (who, who_span) = (self.grammar.who(cursor)?, cursor.previous);
        let (responds, against) = cursor.expect_choice(&LEANINGS)?;
        let owner = if responds { &header.responder } else { &header.actor };
        if !who.same_as(&Who::Role(owner.clone())) {
            let (actor, responder) = (&header.actor.text, &header.responder.text);
            let help = format!("`{actor}` prefers or avoids an exchange, and `{responder}` welcomes or resists it");
            return Err(Problem::error(who_span, format!("expected `{}` here", owner.text)).help(help));
        }
        let is_root = branch.span.start < header.actor.span.start;
        if responds && !is_root {
            let help = "the answer is given before a way or an outcome is picked, so put it directly under `exchange`";
            return Err(Problem::error(block.span(), "this rule is indented too far").help(help));
        }
        let weight = cursor.weight()?;
        if against && weight < Number::ZERO {
            let problem =
                Problem::error(cursor.previous, "this verb already counts against, so a minus would count for");
            return Err(problem.help(format!("write {:+}", -weight)));
        }
        let leaning = self.reason(cursor, block, if against { -weight } else { weight })?;
        if responds { &mut header.responses } else { &mut branch.leanings }.push(leaning);
        Ok(())
    }

    /// What follows a weight: `once when … because "…"`.
    pub(super) fn reason(&self, cursor: &mut Cursor, block: &Block, weight: Number) -> Parsed<Leaning> {
        let mut leaning = Leaning { weight, span: block.span(), ..Leaning::default() };
        leaning.once = cursor.eat("once");
        self.when(cursor, &mut leaning.conditions)?;
        if cursor.eat("because") {
            leaning.name = Some(cursor.name("a reason in \"double quotes\"")?.text);
        }
        Ok(leaning)
    }
}

#[cfg(feature = "compiler")]
pub(crate) fn is_leaning(verb: &str) -> bool {
    LEANINGS.iter().any(|(own, _)| *own == verb)
}
