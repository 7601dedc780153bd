use std::fs;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use parlour_bevy::parlour::{EventKind, Newcomer, Options, samples};
use parlour_bevy::*;
use tempfile::TempDir;

const SOURCE: &str = "trait kind\ntable \"../people.csv\" of people
exchange greet(x, y)\n  accepted\n    x: \"Hello.\"\n";

struct Game {
    app: App,
    assets: TempDir,
}

impl Game {
    fn new(files: &[(&str, &str)]) -> Self {
        let (mut app, assets) = (App::new(), tempfile::Builder::new().prefix("Zoë's game ").tempdir().unwrap());
        for (name, text) in files {
            let path = assets.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let file_path = assets.path().to_string_lossy().into_owned();
        let plugin = AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() };
        app.add_plugins((TaskPoolPlugin::default(), plugin, ParlourPlugin));
        let source = app.world().resource::<AssetServer>().load(files[0].0.to_owned());
        app.insert_resource(Start::new(source, Options::new()));
        Self { app, assets }
    }

    fn running() -> Self {
        let mut game = Self::new(&[
            ("town/a.parlour", SOURCE),
            ("people.csv", "Name\nAnn\nBen"),
            ("town/more/b.parlour", "character Cy"),
        ]);
        game.until(|world| world.contains_resource::<ParlourWorld>().then_some(()));
        game
    }

    /// Files load on other threads. The deadline only keeps a failure from hanging.
    fn until<T>(&mut self, mut found: impl FnMut(&mut World) -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(120);
        while Instant::now() < deadline {
            self.app.update();
            if let Some(found) = found(self.app.world_mut()) {
                return found;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        panic!("it never happened");
    }

    fn next<M: Message>(&mut self) -> M {
        self.until(|world| world.resource_mut::<Messages<M>>().drain().next())
    }

    fn messages<M: Message>(&mut self) -> Vec<M> {
        self.app.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }

    fn world(&mut self) -> Mut<'_, ParlourWorld> {
        self.app.world_mut().resource_mut()
    }

    fn entity(&self, id: &str) -> Entity {
        self.app.world().resource::<Cast>().entity(id).unwrap()
    }

    fn edit(&self, name: &str, text: &str) {
        fs::write(self.assets.path().join(name), text).unwrap();
    }
}

#[test]
fn each_event_is_one_message_with_its_entities() {
    let mut game = Game::running();
    game.world().perform("greet", "Ann", "Cy").unwrap();
    game.app.update();
    let [happened] = &game.messages::<Happened>()[..] else { panic!("there should be one event") };
    assert_eq!((happened.actor, happened.target), (Some(game.entity("Ann")), Some(game.entity("Cy"))));
    let spoke = game.messages::<Spoke>().remove(0);
    assert_eq!((spoke.speaker, spoke.line.text.as_str()), (game.entity("Ann"), "Hello."));

    game.world().subscribe(Some(&[EventKind::Death])).unwrap();
    game.world().perform("greet", "Ben", "Cy").unwrap();
    game.app.update();
    assert!(game.messages::<Happened>().is_empty());
}

#[test]
fn entities_follow_those_who_come_and_go() {
    let mut game = Game::running();
    let (ann, ben) = (game.entity("Ann"), game.entity("Ben"));
    game.app.world_mut().despawn(ann);
    game.world().add(Newcomer::new("Di")).unwrap();
    game.world().remove("Ben").unwrap();
    game.world().remove("Ann").unwrap();
    game.app.update();
    let actors: Vec<_> = game.messages::<Happened>().iter().map(|happened| happened.actor).collect();
    assert_eq!(actors, [Some(game.entity("Di")), Some(ben), Some(ann)]);
    assert!(game.app.world().get::<Gone>(ben).is_some());
    assert_eq!(game.app.world().get::<Name>(game.entity("Di")).unwrap().as_str(), "Di");
}

#[test]
fn an_edit_to_any_file_is_taken_up_and_a_bad_one_changes_nothing() {
    let mut game = Game::running();
    let ann = game.entity("Ann");
    game.world().set("kind(Ann)").unwrap();
    game.edit("town/more/b.parlour", "\ncharacter Cy is knid");
    assert!(game.next::<Failed>().0.to_string().contains("more/b.parlour:2"));

    game.edit("town/more/b.parlour", "character Cy");
    game.next::<Reloaded>();
    game.edit("people.csv", "Name\nAnn\nBen\nEve");
    game.until(|world| world.resource::<Cast>().entity("Eve"));
    assert_eq!(game.entity("Ann"), ann);
    assert!(game.world().holds("kind(Ann)").unwrap());
    game.messages::<Happened>();
    game.world().perform("greet", "Eve", "Ann").unwrap();
    game.app.update();
    assert_eq!(game.messages::<Happened>().len(), 1);
}

#[test]
fn a_world_that_begins_with_errors_starts_when_they_are_mended() {
    let mut game = Game::new(&[("a.parlour", "character Ann is knid")]);
    assert!(game.next::<Failed>().0.to_string().contains("a.parlour:1"));
    game.edit("a.parlour", "character Ann");
    game.until(|world| world.resource::<Cast>().entity("Ann"));
}

#[test]
fn a_save_replaces_the_game_and_its_entities() {
    let mut game = Game::running();
    let (save, hash, ann) = (game.world().save(), game.world().hash(), game.entity("Ann"));
    game.world().perform("greet", "Ann", "Cy").unwrap();
    let source = game.app.world().resource::<AssetServer>().load("town/a.parlour");
    game.app.insert_resource(Start::new(source, Options::new()).from_save(save));
    game.next::<Reloaded>();
    assert_eq!(game.world().hash(), hash);
    assert!(game.app.world().get_entity(ann).is_err());
    assert_eq!(game.app.world_mut().query::<&Character>().iter(game.app.world()).count(), 3);
}

#[test]
fn cells_follow_those_who_walk() {
    let mut game = Game::running();
    let source = game
        .app
        .world_mut()
        .resource_mut::<Assets<WorldSource>>()
        .add(WorldSource(samples::bundle("village").unwrap()));
    game.app.insert_resource(Start::new(source, Options::new()));
    let hob = game.until(|world| world.resource::<Cast>().entity("Hob"));
    game.world().place("Hob", (7, 3)).unwrap();
    game.app.update();
    assert_eq!(game.app.world().get::<Cell>(hob), Some(&Cell(IVec2::new(7, 3))));
}
