//! Real tables of ratings, jenkspy's clusterings and SciPy's t-tests. The counts are those of the corpus's own notes.

use std::fs;
use std::path::Path;

use parlour::{Bundle, Options, World};
use parlour_mind::clusters::Clusters;
use serde_json::Value;

use crate::Trials;

const POLITICS: &str = "scale politics: left, \"lean left\", center, \"lean right\", right\ncharacter Reader\n";

fn load(corpus: &Path, source: &str) -> (World, Vec<String>) {
    let tables = Bundle::tables_named_in(source.as_bytes()).into_iter();
    let with =
        |bundle: Bundle, name: String| bundle.with(&name, fs::read(corpus.join("opinions").join(&name)).unwrap());
    let world = World::load(&tables.fold(Bundle::new().with("w.parlour", source), with), &Options::new());
    let world = world.unwrap_or_else(|error| panic!("{error}"));
    let warnings = world.problems().iter().map(|problem| problem.message.clone()).collect();
    (world, warnings)
}

#[track_caller]
fn assert_said(warnings: &[String], start: &str) {
    assert!(warnings.iter().any(|warning| warning.starts_with(start)), "{start}: {warnings:#?}");
}

/// Someone in the middle thinks of a source 1 less twice its distance from there.
#[track_caller]
fn assert_regard(world: &World, source: &str, regard: f64) {
    assert_eq!(world.fact(&format!("attitude of Reader on \"{source}\"")), Ok(parlour::Value::Number(regard)));
}

fn allsides(corpus: &Path) {
    let headlines =
        "table \"allsides_headlines.csv\" of items\n  name from title\n  rating from bias between 0 and 2\n";
    for rating in
        ["rating from rating_num between 1 and 5", "\"left-center\" means \"lean left\"\n  \"right-center\" means 0.5"]
    {
        let source = format!(
            "{POLITICS}{headlines}table \"allsides_ratings.csv\" of sources\n  name from news_source\n  {rating}\n"
        );
        let (mut world, warnings) = load(corpus, &source);
        assert_eq!(world.topics().len(), 106);
        assert_said(&warnings, "14 of 547 sources kept with no rating");
        assert_said(
            &warnings,
            "3 of 547 sources skipped, repeating an earlier row: `Howard Kurtz`, `PJ Media`, `Ryan Cooper`",
        );
        assert_regard(&world, "ABC News", 0.0);
        // It is not among the ratings, and all its headlines are on the right.
        assert_regard(&world, "Fox News", -1.0);
        assert!(world.read("Reader", None).unwrap()[0].text.starts_with("Reader read “"));
    }
}

fn lyra(corpus: &Path) {
    let (mut world, warnings) =
        load(corpus, &format!("{POLITICS}table \"lyra_articles.csv\" of items\n  name from title\n"));
    assert_eq!((world.topics().len(), warnings.len()), (2, 0), "{warnings:?}");
    let title = "Cory Booker unveils bold plan to curb gun violence";
    world.read("Reader", Some(title)).unwrap();
    assert!((-0.5..0.0).contains(&world.opinions(title).unwrap().views[0].attitude));
}

fn fandango(corpus: &Path) {
    let source = "scale taste: hate, shrug, love\ncharacter Reader\n\
        table \"fandango_score_comparison.csv\" of items\n  name from FILM\n  topic is films\n\
        \x20 rating by Tomatoes from RottenTomatoes between 0 and 100\n  rating by Imdb from IMDB between 0 and 10\n\
        table \"fandango_scrape.csv\" of items\n  name from FILM\n  topic is films\n  source is Fandango\n  rating from STARS between 0 and 5\n\
        at start\n  uncertainty of Reader on films = 1, attitude of Reader on Tomatoes = 1, Reader subscribes to Tomatoes\n";
    let (mut world, warnings) = load(corpus, source);
    assert_eq!(warnings, ["1 of 510 items skipped, repeating an earlier row: `Nannbenda (2015)`"]);
    // Someone with no idea takes a trusted source's word: 85 of 100.
    world.read("Reader", Some("Cinderella (2015)")).unwrap();
    assert_eq!(world.opinions("Cinderella (2015)").unwrap().views[0].attitude, 0.7);
}

fn jenks(corpus: &Path) {
    let file: Value = serde_json::from_slice(&fs::read(corpus.join("statistics/jenks_cases.json")).unwrap()).unwrap();
    let (cases, mut clusters) = (file["cases"].as_array().unwrap(), Clusters::default());
    for case in cases {
        let values: Vec<f64> = serde_json::from_value(case["values"].clone()).unwrap();
        let fit = clusters.find(values.len(), |at| values[at], 0.9);
        let classes: Vec<Vec<_>> =
            clusters.iter().map(|own| own.members.iter().map(|&at| values[at]).collect()).collect();
        assert!(case["k"] == classes.len() && (fit - case["gvf"].as_f64().unwrap()).abs() < 1e-9, "{}", case["name"]);
        assert!(case["unique_optimum"] == false || case["classes"] == serde_json::json!(classes), "{}", case["name"]);
    }
    assert_eq!(cases.len(), 40);
}

fn t_tests(corpus: &Path) {
    let file: Value = serde_json::from_slice(&fs::read(corpus.join("statistics/ttest_cases.json")).unwrap()).unwrap();
    let cases = file["cases"].as_array().unwrap();
    for case in cases {
        let [a, b]: [Vec<f64>; 2] = ["a", "b"].map(|side| serde_json::from_value(case[side].clone()).unwrap());
        let (t, p) = parlour_mind::statistics::paired_t_test(&a, &b);
        // SciPy has no number where every difference is the same.
        let is_near = |ours: f64, key: &str| {
            case[key]
                .as_f64()
                .map_or(p == 0.0 || p == 1.0, |theirs| (ours - theirs).abs() <= 1e-9 * theirs.abs() + 1e-300)
        };
        assert!(is_near(t, "t") && is_near(p, "p"), "{}: {t} {p}", case["name"]);
    }
    assert!(cases.len() > 10);
}

pub fn add(trials: &mut Trials) {
    trials.add("opinions::allsides", allsides);
    trials.add("opinions::lyra", lyra);
    trials.add("opinions::fandango", fandango);
    trials.add("opinions::jenks", jenks);
    trials.add("statistics::t_tests", t_tests);
}
