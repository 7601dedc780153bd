//! The limits that depend on the size of the cast, which can grow after a world is compiled.

use parlour_model::{Problem, Span, limits};

use super::{EXPLOSION_HELP, Program};

/// A rule with roles that no fact narrows down, so that everyone must be tried in them.
pub(super) struct Strain {
    pub span: Span,
    pub name: String,
    /// How many of its roles are filled before it is asked, and how many are loose.
    pub given: usize,
    pub loose: usize,
}

impl Strain {
    pub fn too_much_for(&self, cast: usize) -> Option<Problem> {
        let Self { span, name, given, loose } = self;
        let choices = (0..*loose).map(|taken| cast.saturating_sub(given + taken) as u64);
        let fillings = choices.fold(1, u64::saturating_mul);
        // A trigger has no roles given. It is searched once, where any other rule is searched for every pair.
        if fillings <= if *given == 0 { limits::TRIES } else { limits::MATCHES.into() } {
            return None;
        }
        let message = format!("{name} leaves {loose} roles free, which a cast of {cast} can fill in {fillings} ways");
        Some(Problem::error(*span, message).help(EXPLOSION_HELP))
    }
}

impl Program {
    /// Why this world cannot have a cast of some size, if it cannot.
    pub fn refusal(&self, cast: usize) -> Option<Problem> {
        self.too_many_views(cast).or_else(|| self.strains.iter().find_map(|strain| strain.too_much_for(cast)))
    }

    pub(super) fn too_many_views(&self, cast: usize) -> Option<Problem> {
        let rules = self.opinions.as_ref()?;
        let viewed = rules.topics.len() + rules.sources.iter().filter(|source| !source.reviews.is_empty()).count();
        if viewed.saturating_mul(cast) <= limits::VIEWS {
            return None;
        }
        let message = format!(
            "{cast} people with views of {viewed} topics and sources come to more than {} views",
            limits::VIEWS
        );
        Some(Problem::fatal(
            self.model.opinions.subjects().next().map_or(Span::NOWHERE, |(name, _)| name.span),
            message,
        ))
    }
}
