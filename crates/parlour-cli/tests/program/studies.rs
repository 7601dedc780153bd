//! `test`, `check --simulate` and `sweep`, as a user calls them.

use crate::Desk;

const RACE: &str = "character Ann\ncharacter Bo\nstatus winner\nexchange grab(x)\n  when no z with winner(z)\n  x prefers +1\n  accepted\n    \
                    winner(x)\ntest \"Ann <wins> & so on\" in all of 20 runs\n  run until winner(Ann) within 2 turns\n\
                    test \"someone does\" in all of 20 runs\n  run until winner(x) within 2 turns\n";
const TAVERN: &str =
    "world tavern\nrun 150 turns\nruns 60\nvary without: nothing, emotion\nmeasure insults = times insult\n";

#[test]
fn a_failed_claim_prints_a_command_that_opens_its_seed_and_is_written_as_junit() {
    let desk = Desk::new();
    desk.write("w.parlour", RACE);
    let reply = desk.run("test w.parlour --junit out.xml");
    assert!(reply.code == 1 && reply.out.contains("20 of 20 runs: 100% (95% interval 83.9% to 100%)"), "{}", reply.out);
    assert_eq!(desk.run("test w.parlour --threads 1").out, reply.out);
    let command = reply.out.lines().find_map(|line| line.split_once(": parlour ")).unwrap().1;
    let shown = desk.output(&format!("{} --save lost.save", command.replace('\'', "\"").replace("=\"", " \"")));
    assert!(
        shown.contains("winner(Bo)") && shown.contains("does not hold") && shown.contains("--load lost.save"),
        "{shown}"
    );
    let xml = desk.read("out.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases: Vec<_> = document.descendants().filter(|own| own.has_tag_name("testcase")).collect();
    let failed: Vec<_> = cases.iter().map(|own| own.children().any(|own| own.has_tag_name("failure"))).collect();
    assert_eq!((cases[0].attribute("name"), failed), (Some("Ann <wins> & so on"), vec![true, false]));
    assert_eq!(document.root_element().attribute("failures"), Some("1"));
    assert!(desk.run("test w.parlour --junit w.parlour").err.contains("would be lost"));
}

#[test]
fn health_is_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    desk.write("w.parlour", &format!("{RACE}trigger \"a tie\"\n  when winner(x), winner(y)\n  not winner(y)\n"));
    let findings = |threads| {
        desk.json(&format!("check w.parlour --simulate --threads {threads}")).remove(0)["health"]["findings"].take()
    };
    assert_eq!((findings(1)[1]["blocked_by"].as_str(), findings(1)), (Some("winner(y)"), findings(3)));
}

#[test]
fn a_sweep_that_is_killed_goes_on_without_losing_or_repeating_a_run() {
    let desk = Desk::new();
    desk.write("a.sweep", TAVERN);
    desk.output("sweep a.sweep -o whole --threads 3");
    let mut child = desk.command("sweep a.sweep --threads 1").spawn().unwrap();
    while desk.read("a-results/runs.jsonl").lines().count() < 4 {
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let kept = desk.read("a-results/runs.jsonl");
    desk.write("a-results/runs.jsonl", &format!("{kept}{{\"run\":119,\"val"));
    assert!(desk.run("sweep a.sweep").err.contains("of 120 runs are done already"));
    let journal = desk.read("a-results/runs.jsonl");
    assert!(journal.starts_with(&kept) && journal.lines().count() == 121);
    for file in ["results.csv", "summary.csv", "manifest.json", "report.html"] {
        assert_eq!(desk.read(&format!("a-results/{file}")), desk.read(&format!("whole/{file}")));
    }
    assert!(desk.output("sweep whole/manifest.json").contains("exactly those that the manifest records"));
    assert_eq!(desk.read("whole-again/results.csv"), desk.read("whole/results.csv"));
    assert!(desk.run("sweep whole/manifest.json -o ./whole").err.contains("replace the results"));
}

#[test]
fn a_sweep_is_refused_before_it_can_waste_time_or_lose_files() {
    let desk = Desk::new();
    desk.write("bad.sweep", &format!("{TAVERN}vary spite: 1, 2\n"));
    let reply = desk.run("sweep bad.sweep");
    assert!(reply.code == 1 && reply.err.contains("bad.sweep:6") && !desk.0.path().join("bad-results").exists());
    desk.write("inn/w.parlour", RACE);
    desk.write("inn/a.sweep", "\u{feff}run 1 turn;\r\nruns\t2\r\nmeasure \"<b>\" = times grab\r\n");
    assert!(desk.run("sweep inn/a.sweep -o inn").err.contains("has other files in it"));
    desk.output("sweep inn/a.sweep");
    assert!(!desk.read("a-results/report.html").contains("<b>"));
    assert!(
        roxmltree::Document::parse(&desk.read("a-results/chart.svg"))
            .unwrap()
            .descendants()
            .any(|own| own.text() == Some("<b>"))
    );
    desk.write("inn/w.parlour", &format!("{RACE}character Cy\n"));
    assert!(desk.run("sweep inn/a.sweep").err.contains("before it or its world changed"));
}

#[test]
fn every_study_reads() {
    for study in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../studies")).unwrap() {
        let bytes = std::fs::read(study.unwrap().path()).unwrap();
        let sweep = parlour::study::Sweep::new("study", &bytes, |name| Ok(parlour::samples::bundle(name).unwrap()));
        assert!(sweep.unwrap().measures().len() > 1);
    }
}
