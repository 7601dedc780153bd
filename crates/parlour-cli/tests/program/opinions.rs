use serde_json::json;

use crate::Desk;

const VIEWS: &str =
    "name,attitude,opinion,uncertainty\nAda,0.5,0.5,0.1\nBen,0.5,0.5,0.1\nCy,0.5,0.5,0.1\nDi,-0.5,-0.5,0.4\n";

#[test]
fn discuss_gives_each_round_under_either_preset() {
    let desk = Desk::new();
    desk.write("v.csv", VIEWS);
    let rounds =
        |preset: &str| desk.json(&format!("discuss v.csv --rounds 2 --preset {preset}")).remove(0)["rounds"].take();
    let (default, published) = (rounds("default"), rounds("published"));
    assert_eq!(
        [&default[0]["clusters"], &default[0]["consensus"]],
        [&json!([["Di"], ["Ada", "Ben", "Cy"]]), &json!(true)]
    );
    assert_eq!(
        default[0]["views"][3],
        json!({"name": "Di", "attitude": -0.5, "opinion": 0.5, "uncertainty": 0.5, "branch": "comply"})
    );
    assert_eq!([&published[1]["views"][3]["opinion"], &published[2]], [&json!(-0.5), &json!(null)]);
    assert!(desk.output("discuss v.csv --scale left,right --report d.html").contains("Di said “left”"));
    assert_eq!(desk.read("d.html").matches("class=\"ring\"").count(), 4);
    desk.write("v.csv", &VIEWS.replace("0.4", "4"));
    let refused = desk.run("discuss v.csv");
    assert!(refused.code == 1 && refused.err.contains("v.csv:5"), "{}", refused.err);
    assert_eq!(["--rounds 0", "--preset other"].map(|flag| desk.run(&format!("discuss v.csv {flag}")).code), [2, 2]);
}

#[test]
fn views_export_as_tidy_csv_in_which_no_name_is_a_formula() {
    let desk = Desk::new();
    desk.write("data/people.csv", "name,attitude\n=1+1,0.5\n\"Lee, Jo\",-1\n");
    desk.write("w/w.parlour", "table \"../data/people.csv\" of people\ntable \"../data/people.csv\" of views\n  topic is tax\n  uncertainty is 0.5\n");
    desk.output("run w --steps 5 --views out.csv --every 3 --report r.html");
    let rows = |step| format!("{step},'=1+1,tax,0.5,0.5,0.5,for\n{step},\"Lee, Jo\",tax,-1,-1,0.5,strongly against\n");
    assert_eq!(
        desk.read("out.csv"),
        format!("step,name,topic,attitude,opinion,uncertainty,group\n{}", [0, 3, 5].map(rows).concat())
    );
    assert!(desk.read("r.html").contains("tax: polarisation"));
    assert_eq!(desk.run("run w --views data/people.csv").code, 1);
    assert!(desk.run("run tavern --views out.csv").err.contains("no topics"));
}
