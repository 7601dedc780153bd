//! Features, ancestors, body language and its constraints.

use parlour_model::{
    Ancestor, BodyLanguage, CHANNELS, Domain, FactKind, Feature, Name, Number, Reach, Taboo, USUAL_LOOK,
};

use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Parsed};

/// `height 0.9, grooming 0.2`.
pub(super) fn looks(cursor: &mut Cursor) -> Parsed<Vec<(Name, Number)>> {
    cursor.list(|cursor| Ok((cursor.name("a feature")?, cursor.number_from(0, 1, "a feature")?)))
}

/// `gesture nod, wave`.
fn channel(cursor: &mut Cursor) -> Parsed<(usize, Vec<Name>)> {
    let channels: Vec<_> = CHANNELS.into_iter().zip(0..).collect();
    Ok((cursor.expect_choice(&channels)?, cursor.list(|cursor| cursor.name("a name"))?))
}

impl Parser<'_> {
    pub(super) fn feature(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the feature")?;
        let mut end = |word| cursor.expect(word).and_then(|()| cursor.name("a word for this end"));
        let mut feature = Feature {
            name: name.clone(),
            ends: [end("from")?, end("to")?],
            impresses: Number::ZERO,
            likeness: Number::ZERO,
        };
        self.each_line(block, |_, cursor| {
            let by_likeness = cursor.expect_choice(&[("likeness impresses", true), ("impresses", false)])?;
            *if by_likeness { &mut feature.likeness } else { &mut feature.impresses } =
                cursor.number_from(-1, 1, "an impression")?;
            Ok(())
        });
        let domain = Domain::Score { usually: USUAL_LOOK, low: Number::ZERO, high: Number::ONE };
        self.draft.world.facts.push(FactKind { domain, ..FactKind::unit_score(name, Reach::Personal, false) });
        self.draft.world.bodies.features.push(feature);
        Ok(Took::Block)
    }

    pub(super) fn ancestor(&mut self, cursor: &mut Cursor, _: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the ancestor")?;
        cursor.expect(":")?;
        self.draft.world.bodies.ancestors.push(Ancestor { name, looks: looks(cursor)? });
        Ok(Took::Line)
    }

    pub(super) fn body(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let mut manner =
            BodyLanguage { emotions: cursor.list(|cursor| cursor.name("an emotion"))?, choices: Default::default() };
        self.each_line(block, |_, cursor| {
            channel(cursor).map(|(channel, names)| manner.choices[channel].extend(names))
        });
        self.draft.world.bodies.manners.push(manner);
        Ok(Took::Block)
    }

    pub(super) fn taboo(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let ((channel, names), mut conditions) = (channel(cursor)?, Vec::new());
        self.when(cursor, &mut conditions)?;
        self.draft.world.bodies.taboos.push(Taboo { channel, names, conditions, span: block.span() });
        Ok(Took::Line)
    }
}
