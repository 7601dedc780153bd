use bevy::prelude::*;
use parlour_bevy::parlour::{EventKind, Options};
use parlour_bevy::{Failed, Happened, ParlourPlugin, ParlourWorld, Start};

fn main() -> AppExit {
    App::new()
        .add_plugins((MinimalPlugins, AssetPlugin::default(), ParlourPlugin))
        .add_systems(Startup, start)
        .add_systems(Update, (give_up, tell, step.run_if(resource_exists::<ParlourWorld>)).chain())
        .run()
}

fn start(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(Start::new(assets.load("village/village.parlour"), Options::new().seed(1)));
}

fn step(mut world: ResMut<ParlourWorld>, mut exit: MessageWriter<AppExit>) -> Result {
    if world.now() < 200 {
        _ = world.tick()?;
    } else {
        println!("{:016x}", world.hash());
        exit.write(AppExit::Success);
    }
    Ok(())
}

fn tell(mut happenings: MessageReader<Happened>, names: Query<&Name>) {
    for Happened { event, actor, .. } in happenings.read() {
        if let (EventKind::Exchange, Some(Ok(name))) = (event.kind, actor.map(|actor| names.get(actor))) {
            println!("{name}: {}", event.text);
        }
    }
}

fn give_up(mut failures: MessageReader<Failed>, mut exit: MessageWriter<AppExit>) {
    for Failed(error) in failures.read() {
        eprintln!("{error}");
        exit.write(AppExit::error());
    }
}
