use parlour::{Bundle, Options, Problem, World, tools};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{assert_problem, bundle, load, problems};

const CLEAN: &str = "name,attitude,opinion,uncertainty\nZoë,0.5,-0.25,0.1\n\"Lee, Jo\",-1,for,0.5\n";

fn meeting(bytes: &[u8]) -> Result<Vec<(String, [f64; 3])>, Vec<Problem>> {
    match tools::meeting(("v.csv", bytes), "q", &[], "default") {
        Ok(world) => Ok(world
            .opinions("q")
            .unwrap()
            .views
            .into_iter()
            .map(|own| (own.name, [own.attitude, own.opinion, own.uncertainty]))
            .collect()),
        Err(parlour::Error::Invalid(problems)) => Err(problems),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = Ok(vec![("Zoë".to_owned(), [0.5, -0.25, 0.1]), ("Lee, Jo".to_owned(), [-1.0, 0.5, 0.5])]);
    for text in [
        CLEAN,
        "\u{feff}name,attitude,opinion,uncertainty\r\nZoë,0.5,-0.25,0.1\r\n\r\n,,,\r\n\"Lee, Jo\",-1,for,0.5",
        "sep=;\nSurvey of views, by name;;;\n\nName;ATTITUDE; Opinion ;Uncertainty\nZoë;0,5;−0,25;10%\nLee, Jo;-1,000;FOR;,5\n",
        "uncertainty\tnote\tname\topinion\tattitude\n1e-1\t\"a\nb\"\t Zoë \t-.25\t+0.5\n0.5\t\tLee,  Jo\tFor\t-1\n",
    ] {
        assert_eq!(meeting(text.as_bytes()), expected, "{text}");
    }
    assert_eq!(meeting(&CLEAN.chars().map(|c| c as u8).collect::<Vec<_>>()), expected);
}

#[test]
fn what_cannot_be_read_names_its_row_and_cause() {
    for (row, words) in [
        ("Al,0,5,0.1,0.2", "this row has 5 cells"),
        ("Al,1.5,0,0", "the attitude `1.5` is not between -1 and 1"),
        ("Al,0,0,-0.1", "not between 0 and 1"),
        ("Al,lots,0,0", "no `means` line or scale has its word: `lots`"),
        ("Al,0,0,inf", "has its word: `inf`"),
        ("Al,NA,0,0", "no attitude"),
        ("Al,0,NaN,0", "no opinion"),
        ("Total,0,0,0.6", "totals"),
        ("ZOË,0,0,0", "repeating"),
        (",0,0,0", "no name"),
        ("\"Al,0,0,0\nBo,0,0,0", "not closed"),
    ] {
        assert_problem(&meeting(format!("{CLEAN}{row}\n").as_bytes()).unwrap_err(), "v.csv:4", words);
    }
    assert_problem(&meeting(b"name,atitude,opinion,uncertainty\n").unwrap_err(), "v.csv:1", "did you mean `atitude`");
    assert_problem(&meeting(b"name,attitude,attitude,opinion,uncertainty\n").unwrap_err(), "v.csv:1", "two columns");
    assert_problem(&meeting(b"").unwrap_err(), "v.csv:1", "empty");
    assert_problem(&problems(&bundle("table \"no.csv\" of people")), "own.parlour:1", "there is no file `no.csv`");
    let source = "personal score wealth from 0 to 5000\ntable \"p.csv\" of people\n  score wealth from Pay\n";
    assert_problem(
        &problems(&bundle(source).with("p.csv", "name;pay\nAl;1,234\n")),
        "p.csv:2",
        "decimals or thousands",
    );
}

const TOWN: &str = "topic tax\ntable \"data/people.csv\" of people\n  score extraversion from E between 1 and 5\n\
                    table \"data/ties.csv\" of ties\n  first from Source\n  second from Target\n  fact from Type\n  value from Weight\n\
                    table \"data/views.csv\" of views\n";

fn town(people: &str) -> Bundle {
    Bundle::new()
        .with("base.parlour", crate::BASE)
        .with("w/town.parlour", TOWN)
        .with("w/data/people.csv", people)
        .with(
            "w/data/ties.csv",
            "Source,Target,Type,Weight\ned,Flo,Friends,\nFlo,Ann,trust,80\nFlo,Ed,liking,-0.5\nFlo,Gus,friends,\n",
        )
        .with("w/data/views.csv", "name,topic,attitude,bias\nEd,Tax,against,0.2\nFlo,tax,NA,0.7\n")
}

const PEOPLE: &str = "Name,Pronouns,Traits,E,Compliance threshold\nEd,he/him,Kind; hothead,4,0.9\nFlo,,,NA,\nED,,,1,\n";

#[test]
fn people_views_and_a_network_load_with_a_summary_of_what_was_skipped() {
    let world = load(&town(PEOPLE), &Options::new());
    let facts = "kind(Ed), hothead(Ed), extraversion(Ed) = 0.5, compliance_threshold(Ed) = 0.9, compliance_threshold(Flo) = 0.6, \
                 friends(Flo, Ed), trust(Flo, Ann) = 80, liking(Flo, Ed) = -0.5, attitude of Ed on tax = -0.5, attitude of Flo on tax = 0.7";
    assert!(world.holds(facts).unwrap());
    assert_eq!(world.problems().len(), 3);
    assert_problem(world.problems(), "w/data/people.csv:4", "1 of 3 people skipped, repeating a name: `ED`");
    assert_problem(
        world.problems(),
        "w/data/ties.csv:5",
        "1 of 4 ties skipped, naming someone who is not in the cast: `Gus`",
    );
    assert_problem(world.problems(), "w/data/views.csv:3", "1 of 2 views kept with no attitude");
    assert_problem(&problems(&town(&PEOPLE.replace("Kind", "kynd"))), "w/data/people.csv:2", "did you mean `kind`");
}

proptest! {
    #![proptest_config(crate::mutations::costly(2))]

    #[test]
    fn a_damaged_table_loads_or_is_refused_at_a_line(edits in prop::collection::vec((any::<prop::sample::Index>(), select(&["\"", ",", ";", "\n", "é", "9", "{", "\r"][..])), 1..6)) {
        let mut text = PEOPLE.to_owned();
        edits.iter().for_each(|(place, piece)| text.insert_str(text.floor_char_boundary(place.index(text.len())), piece));
        match World::load(&town(&text), &Options::new()) {
            Ok(mut world) => prop_assert!(world.step().is_ok()),
            Err(error) => prop_assert!(matches!(&error, parlour::Error::Invalid(all) if all.iter().all(|own| own.line.is_some())), "{}", error),
        }
    }
}
