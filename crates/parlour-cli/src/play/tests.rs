use parlour::{Bundle, Options, World};

use super::words::{Request, Words};

fn words() -> Words {
    let source = "character Mara\ncharacter \"Old Tom\"\ncharacter Otto\n\
                  exchange ask_out(x, y)\n  accepted\nexchange help(x, y)\n  accepted\nexchange ask(x, y)\n  accepted\n";
    Words::new(&World::load(&Bundle::new().with("w.parlour", source), &Options::new()).unwrap())
}

#[test]
fn names_are_understood_however_they_are_typed() {
    let ask_tom = Ok(Request::Do { exchange: "ask_out".into(), target: Some("Old Tom".into()) });
    for typed in ["ask out old tom", "Ask_Out  \"Old Tom\"", "do ask out with Old Tom", "ask_out(Old Tom)"] {
        assert_eq!(words().understand(typed), ask_tom, "{typed}");
    }
    assert_eq!(words().understand("help"), Ok(Request::Help));
    assert_eq!(
        words().understand("help mara"),
        Ok(Request::Do { exchange: "help".into(), target: Some("Mara".into()) })
    );
    assert!(words().understand("ask out marra").unwrap_err().contains("Did you mean Mara?"));
}

#[test]
fn why_not_takes_an_actor_before_or_inside_the_exchange() {
    let of_otto =
        Ok(Request::WhyNot { actor: Some("Otto".into()), exchange: "ask".into(), target: Some("Mara".into()) });
    assert_eq!(words().understand("why not otto ask mara"), of_otto);
    assert_eq!(words().understand("why not ask(Otto, Mara)"), of_otto);
    let of_player = Ok(Request::WhyNot { actor: None, exchange: "ask".into(), target: Some("Mara".into()) });
    assert_eq!(words().understand("why not ask mara"), of_player);
}

#[test]
fn completion_offers_exchanges_and_then_people() {
    assert_eq!(words().complete("ask o"), (0, vec!["ask out ".to_owned()]));
    assert_eq!(words().complete("ask out o"), (8, vec!["Old Tom ".to_owned(), "Otto ".to_owned()]));
    assert_eq!(words().complete("why not help M"), (13, vec!["Mara ".to_owned()]));
    assert_eq!(words().complete("un"), (0, vec!["undo ".to_owned()]));
}
