use parlour::{Bundle, EventKind, Options, World};
use parlour_host::script::{self, Answer, FUNCTIONS, Gives};

const SOURCE: &str = r#"knowledge
trait proud
score purse from 0 to 10, usually 0
relationship dating
  confidential 0.1
  told "{x} {x.is} seeing {y}"
label stole
  summary "{x} robbed {y}"
  unnoticed
  news 0.8
  bad for y 0.6
  blameworthy 0.5
character "Old Ann" is proud
character Ben
character Cy
character Di
exchange hum(x)
  x prefers +1
  accepted
    x: "Hm."
exchange beg(x, y)
  when not proud(x)
  y resists +1 when proud(y) because "{y} was proud"
  accepted
    y: "Here."
  rejected
    x: "A penny?"
    y: "No."
    y: "Go away."
"#;

struct Scene(World);

impl Scene {
    fn new() -> Self {
        Self(World::load(&Bundle::new().with("a.parlour", SOURCE), &Options::new()).unwrap())
    }

    /// The function's name and then its arguments, with bars between. It gives JSON, or the refusal.
    fn call(&mut self, line: &str) -> String {
        let words: Vec<_> = line.split('|').collect();
        script::call(&mut self.0, words[0], &words[1..])
            .map_or_else(|error| error.to_string(), |answer| answer.to_json().to_string())
    }
}

#[test]
fn each_function_in_the_table_is_answered_as_the_table_says() {
    let source = format!("world \"A\"\n  edition 0.2\ngroup choir\n{SOURCE}");
    let mut scene = Scene(World::load(&Bundle::new().with("a.parlour", source), &Options::new()).unwrap());
    for function in &FUNCTIONS {
        let arguments = function.parameters.iter().map(|&parameter| match parameter {
            "conditions" | "fact" | "effects" | "claim" => "dating(Ben, Cy)",
            "character" | "actor" | "teller" => "Ben",
            "target" | "subject" | "about" => "Cy",
            "hearer" | "listener" => "Di",
            "group" => "choir",
            "emotion" => "anger",
            "exchange" => "beg",
            "label" => "stole",
            _ => "1",
        });
        let gives = match script::call(&mut scene.0, function.name, &Vec::from_iter(arguments)).unwrap() {
            Answer::Flag(_) => Gives::Flag,
            Answer::Number(_) => Gives::Number,
            Answer::Text(_) => Gives::Text,
            Answer::Events(_) => Gives::Nothing,
        };
        assert_eq!(gives, function.gives, "{}", function.name);
    }
}

#[test]
fn a_script_learns_how_its_exchange_went_whatever_the_game_subscribes_to() {
    let mut scene = Scene::new();
    scene.0.subscribe(Some(&[EventKind::Death])).unwrap();
    let before = scene.0.hash();
    let asked =
        ["can|beg|Old Ann|Ben", "can|beg|Ben|Old Ann", "would_accept|beg|Ben|Old Ann", "would_accept|beg|Ben|Cy"];
    assert_eq!(asked.map(|line| scene.call(line)), ["false", "true", "false", "true"]);
    assert_eq!(scene.0.hash(), before);

    assert_eq!(scene.call("perform|beg|Ben|Old Ann"), "[]");
    // Others do as they choose, and the game is saved and opened.
    scene.call("pass|3");
    scene.0 = World::restore(&Bundle::new().with("a.parlour", SOURCE), &Options::new(), &scene.0.save()).unwrap().0;
    assert_eq!(
        ["accepted", "said|Old Ann", "said|Cy"].map(|line| scene.call(line)),
        ["false", "\"No. Go away.\"", "\"\""]
    );
    assert!(scene.call("reason").contains("proud"));
}

#[test]
fn a_belief_may_be_false_and_has_its_teller() {
    let mut scene = Scene::new();
    scene.0.plant("stole(Ben, \"Old Ann\")", "Old Ann", Some("Cy")).unwrap();
    scene.0.plant("dating(Ben, Di)", "Old Ann", Some("Cy")).unwrap();
    for fact in ["stole(Ben,\"Old Ann\")", "stole(Ben)", "dating(Ben, Di)", "dating(Di, Ben)"] {
        assert_eq!(scene.call(&format!("holds|{fact}")), "false");
        assert_eq!(scene.call(&format!("believes|Old Ann|{fact}")), "true", "{fact}");
        assert_eq!(scene.call(&format!("heard_from|Old Ann|{fact}")), "\"Cy\"", "{fact}");
    }
    assert_eq!(scene.call("heard_from|Old Ann|stole(Cy, Ben)"), "\"\"");
    assert!(scene.call("feeling|Old Ann|anger").parse::<f64>().unwrap() > 0.0);
    assert_eq!(["feeling|Di|anger", "chief_feeling|Di"].map(|line| scene.call(line)), ["0.0", "\"\""]);
}

#[test]
fn a_slip_is_refused_with_its_cause() {
    let mut scene = Scene::new();
    for (line, cause) in [
        ("accepted", "call `perform` first"),
        ("can|bag|Ben|Cy", "did you mean `beg`"),
        ("feeling|Ben|angre", "anger"),
        ("believes|Bne|proud(Cy)", "Bne"),
        ("perform|beg|Ben", "perform(exchange, actor, target)"),
        ("believes|Ben|purse(Ben, Cy)", "believes(\"Ben\", \"purse(Ben, Cy)\"): that is a number"),
        ("perform|hum||", "no character"),
        ("pass|-1", "a whole number"),
        ("pass|100001", "up to 100000"),
        ("hold|x", "there are holds"),
    ] {
        let refusal = scene.call(line);
        assert!(refusal.contains(cause), "{line}: {refusal}");
    }
}

#[test]
fn a_scripts_arithmetic_is_rounded_and_a_deed_alone_is_written_either_way() {
    let mut scene = Scene::new();
    scene.call("change|purse(Ben, Cy) += 0.29999998, purse(Cy, Ben)=1.23449");
    assert_eq!(
        ["fact|purse(Ben, Cy)", "fact|purse(Cy, Ben)", "holds|purse(Ben, Cy) > 0.1234"].map(|line| scene.call(line)),
        ["0.3", "1.234", "true"]
    );
    for line in ["perform|hum|Ben|", "perform|hum|Ben|Ben", "raise|stole|Ben|", "raise|stole|Ben|Ben"] {
        assert!(scene.call(line).starts_with("[{"), "{line}");
    }
}
