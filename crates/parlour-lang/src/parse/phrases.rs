//! Phrases, and who says which: voices, and what people say on hearing some news.

use parlour_model::{Phrase, Piece, Reaction, Text, Voice, narration};

use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Parsed};

impl Parser<'_> {
    /// One text, or several that are its variants.
    fn variants(&self, cursor: &mut Cursor) -> Parsed<Text> {
        let mut texts = cursor.list(|cursor| self.text(cursor))?;
        if texts.len() == 1 {
            return Ok(texts.remove(0));
        }
        let span = texts[0].span.to(cursor.previous);
        Ok(Text::new(vec![Piece::Variants(texts.into_iter().map(|text| text.template).collect())], span))
    }

    pub(super) fn phrase(&self, cursor: &mut Cursor) -> Parsed<Phrase> {
        Ok(Phrase::new(cursor.name("a name for the phrase")?, self.variants(cursor)?))
    }

    pub(super) fn shared_phrase(&mut self, cursor: &mut Cursor, _: &Block) -> Parsed<Took> {
        let phrase = self.phrase(cursor)?;
        self.draft.world.phrases.push(phrase);
        Ok(Took::Line)
    }

    /// It is kept as a phrase, so that it is translated and compiled as one.
    pub(super) fn wording(&mut self, cursor: &mut Cursor, _: &Block) -> Parsed<Took> {
        cursor.expect("for")?;
        let mut name = cursor.name("the name of what is meant")?;
        cursor.expect(":")?;
        name.text.insert_str(0, narration::WORDING);
        let (text, phrases) = (self.variants(cursor)?, &mut self.draft.world.phrases);
        match phrases.iter_mut().find(|phrase| phrase.name.text == name.text) {
            Some(had) => {
                had.text.template = vec![Piece::Variants(vec![std::mem::take(&mut had.text.template), text.template])]
            }
            None => phrases.push(Phrase::new(name, text)),
        }
        Ok(Took::Line)
    }

    pub(super) fn voice(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let mut voice =
            Voice { name: cursor.name("a name for the voice")?, conditions: Vec::new(), locutions: Vec::new() };
        self.guarded(voice.name.span, |parser| {
            parser.header_when(cursor, &mut voice.conditions);
            parser.each_line(block, |parser, cursor| {
                if cursor.eat("says") {
                    voice.locutions.push(parser.phrase(cursor)?);
                } else if !parser.when(cursor, &mut voice.conditions)? {
                    return Err(cursor.expected_one_of(&["when", "says"]));
                }
                Ok(())
            });
        });
        self.draft.world.voices.push(voice);
        Ok(Took::Block)
    }

    /// What follows `on hearing it`.
    pub(super) fn reaction(&self, cursor: &mut Cursor) -> Parsed<Reaction> {
        let (is_targets, mut conditions) = (cursor.eat("as y"), Vec::new());
        cursor.eat(",");
        self.when(cursor, &mut conditions)?;
        cursor.expect(":")?;
        Ok(Reaction { is_targets, conditions, text: self.variants(cursor)? })
    }
}
