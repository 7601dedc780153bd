//! How `run` tells a large world in which people have schemes.

use crate::Desk;

const WORLD: &str = r#"
world
  edition 0.2
label wronged
exchange wrong(x, y)
  only as a step
  summary "{x} wronged {y}"
  x: "Take that."
  label wronged
  y replies
    "You will be sorry."
exchange repay_it(x, y)
  only as a step
  accepted
    summary "{x} paid {y} out"
scheme spite(x, y)
  when x is Ann, y is Bo
  only once
  summary "{x} was bored"
  wrong(x, y)
scheme revenge(x, y)
  when wronged(y, x)
  x prefers +1 when wronged(y, x) because "{x} was sore"
  only once
  summary "{x} swore revenge"
  repay_it(x, y)
scheme nap(x)
  when x is Cy
  only once
  interest 5
  summary "{x} was sleepy"
  wait 30 turns
scheme sneeze(x)
  when x is Di
  only once
  interest 0.5
  summary "{x} felt a tickle"
  wait 1 turn
character Ann
  about "A bully."
character Bo
character Cy
character Di
template bystander
generate 20 bystander
"#;

#[test]
fn schemes_that_bear_on_one_another_are_one_tale_and_the_best_tale_is_last() {
    let desk = Desk::new();
    desk.write("w.parlour", WORLD);
    let told = desk.output("run w.parlour --steps 200");
    let order = [
        "CY",
        "Cy was sleepy",
        "ANN, BO",
        "Ann: A bully.",
        "Ann was bored",
        "Ann: Take that.\n      Bo:  You will be sorry.",
        "Bo swore revenge",
        "Bo paid Ann out",
    ];
    let places = order.map(|words| told.find(words).unwrap_or_else(|| panic!("no `{words}` in {told}")));
    assert!(places.is_sorted() && !told.contains("tickle") && told.matches("Take that.").count() == 1, "{told}");
}
