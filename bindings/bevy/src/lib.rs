//! Parlour for Bevy: a world is an asset, its characters are entities, and its events are messages.
//!
//! Insert [`Start`], and [`ParlourWorld`] appears when the files have loaded. `docs/bindings/bevy.md` is the guide.

mod cast;
mod messages;
mod running;
mod source;

use bevy::prelude::*;
pub use parlour;
pub use parlour_host::script;

pub use self::cast::{Cast, Cell, Character, Dead, Gone};
pub use self::messages::{Failed, Happened, Reloaded, Spoke};
pub use self::running::{ParlourWorld, Start};
pub use self::source::WorldSource;

/// Add it after `AssetPlugin`, which `DefaultPlugins` has.
pub struct ParlourPlugin;

/// Runs in `PreUpdate`, so that a system in `Update` sees all that came of the last frame's commands.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct ParlourSystems;

impl Plugin for ParlourPlugin {
    fn build(&self, app: &mut App) {
        let has_changed = || resource_exists_and_changed::<ParlourWorld>;
        let systems = (
            // A reload may add or remove people with no event, so what came before it is told first.
            (cast::follow, messages::publish).chain().run_if(has_changed()),
            running::start.run_if(resource_exists::<Start>),
            running::reload,
            cast::follow.run_if(has_changed()),
        );
        app.init_asset::<WorldSource>()
            .init_asset_loader::<source::Loader>()
            .init_resource::<Cast>()
            .add_message::<Happened>()
            .add_message::<Spoke>()
            .add_message::<Reloaded>()
            .add_message::<Failed>()
            .add_systems(PreUpdate, systems.chain().in_set(ParlourSystems));
    }
}
