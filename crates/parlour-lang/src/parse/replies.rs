//! What someone can answer in the middle of a scene.

use parlour_model::{Branch, Line, Name, Outcome, Problem, Replies, ReplyForm, Scene, Sequel, Who, limits};

use super::rules::Header;
use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Kind, Parsed};

/// Whether the line is such as `y replies`.
pub(super) fn is_replies(cursor: &Cursor) -> bool {
    cursor.is(1, "replies") && (cursor.peek(2).is_none() || cursor.is(2, "within")) && !cursor.is(0, "label")
}

fn option(form: ReplyForm, accepted: bool, scene: Scene, block: &Block) -> Branch {
    let outcome = Outcome { form: Some(form), ..Outcome::new(accepted, None, scene) };
    Branch::new(None, Sequel::Outcome(Box::new(outcome)), block.span())
}

impl Parser<'_> {
    pub(super) fn replies(
        &mut self,
        cursor: &mut Cursor,
        block: &Block,
        scene: &mut Outcome,
        outer: &Header,
    ) -> Parsed<Took> {
        let who = self.grammar.role(cursor)?;
        cursor.expect("replies")?;
        let patience = cursor.eat("within").then(|| cursor.turns(1)).transpose()?;
        if scene.replies.is_some() {
            let help = "to go on after a reply, indent the next `replies` under that reply";
            return Err(Problem::error(block.span(), "this scene already has its replies").help(help));
        } else if outer.depth > limits::REPLY_DEPTH {
            return Err(Problem::error(
                block.span(),
                format!("replies may be nested {} deep at most", limits::REPLY_DEPTH),
            ));
        } else if block.children.is_empty() {
            let help = "list them underneath, each as some words in \"double quotes\", `says nothing` or `walks off`";
            return Err(Problem::error(block.span(), "there are no replies here to choose from").help(help));
        }
        // It is said to whoever played the scene, or if they go on themself, to the one whom they played it to.
        let responder = if who.text == outer.actor.text { &outer.responder } else { &outer.actor }.clone();
        let mut header = Header { actor: who.clone(), responder, responses: Vec::new(), depth: outer.depth + 1 };
        let mut options = Vec::new();
        self.each_block(&block.children, |parser, cursor, block| {
            options.push(parser.reply(cursor, block, scene.accepted, &mut header)?);
            Ok(Took::Block)
        });
        let is_silence = |option: &Branch| option.outcome().is_some_and(|own| own.form == Some(ReplyForm::Silence));
        if !options.iter().any(|option| {
            is_silence(option) && option.conditions.is_empty() && option.chance.is_none() && !option.is_once
        }) {
            options.push(option(ReplyForm::PlayersSilence, scene.accepted, Scene::default(), block));
        }
        scene.replies = Some(Replies { who, patience, options });
        Ok(Took::Block)
    }

    fn reply(&mut self, cursor: &mut Cursor, block: &Block, accepted: bool, header: &mut Header) -> Parsed<Branch> {
        let (mut scene, role) = (Scene::default(), |name: &Name| Who::Role(name.clone()));
        let listener = Some(&header.responder).filter(|other| other.text != header.actor.text).map(role);
        let form = match cursor.choose(&[("says nothing", ReplyForm::Silence), ("walks off", ReplyForm::Leaving)]) {
            Some(form) => form,
            None if cursor.is_kind(0, Kind::Quoted) => {
                let (speaker, text) = (Some(role(&header.actor)), self.text(cursor)?);
                scene.lines.push(Line { speaker, listener: listener.clone(), text, tags: Vec::new() });
                ReplyForm::Words
            }
            None => {
                let problem = cursor.expected("a reply in \"double quotes\", `says nothing` or `walks off`");
                return Err(problem.help("what comes of a reply is indented under it"));
            }
        };
        let mut branch = option(form, accepted, scene, block);
        if cursor.is(0, "+") || cursor.is(0, "-") || cursor.is_kind(0, Kind::Number) {
            let weight = cursor.weight()?;
            branch.leanings.push(self.reason(cursor, block, weight)?);
        } else {
            self.header_when(cursor, &mut branch.conditions);
        }
        self.each_block(&block.children, |parser, cursor, block| {
            parser.branch_line(cursor, block, &mut branch, header)
        });
        if let Sequel::Outcome(outcome) = &mut branch.sequel {
            for label in outcome.scene.effects.iter_mut().filter(|effect| effect.fact.people.is_empty()) {
                label.fact.people = [role(&header.actor)].into_iter().chain(listener.clone()).collect();
            }
        }
        Ok(branch)
    }
}
