//! A small project of our own in Prom Week's format, sound and damaged. The corpus tests cover the real one.

use parlour::{Bundle, Options, tools};

use crate::{assert_problem, load, problems};

const STATE: &str = r#"<CiFState time="0"><Cast>
<Character name="Ann" networkID="0"><Trait type="kind"/><Locution type="pejorative">newt</Locution></Character>
<Character name="Bo" networkID="1"><Trait type="male"/><Locution type="pejorative">toad</Locution></Character></Cast>
<Network type="buddy"><edge from="0" to="1" value="70"/></Network>
<SFDB><BackstoryContext time="-2" initiator="Bo" responder="Ann" SFDBLabel="rude" PerformanceRealizationString="%i% %pron(i,was/were)% late for %rp% recital"/></SFDB>
</CiFState>"#;
const GAME: &str = r#"<CiFLibraries><Microtheories><Microtheory><Name>Fond</Name>
<Definition><Rule><Predicate type="network" networkType="buddy" first="initiator" second="responder" comparator="greaterthan" value="66"/></Rule></Definition>
<InitiatorInfluenceRuleSet><InfluenceRule weight="3"><Predicate type="network" networkType="buddy" first="responder" second="initiator" comparator="+" intent="true"/></InfluenceRule></InitiatorInfluenceRuleSet>
</Microtheory></Microtheories><SocialGameLibrary><SocialGame name="Tease">
<Intents><Rule><Predicate type="network" networkType="buddy" first="responder" second="initiator" comparator="+" intent="true"/></Rule></Intents>
<InitiatorInfluenceRuleSet><InfluenceRule weight="2"><Predicate type="trait" trait="cat: nice" first="initiator"/></InfluenceRule></InitiatorInfluenceRuleSet>
<Effects><Effect id="0" accept="true" instantiationID="0"><PerformanceRealization>%i% teased %r%</PerformanceRealization></Effect></Effects>
<Instantiations><Instantiation id="0" name="Tease">
<LineOfDialogue initiatorLine="So %SFDB_(negative,r,i,0)%, you %gender(r,big,little)% %pejorative%." primarySpeaker="initiator"/>
</Instantiation></Instantiations></SocialGame></SocialGameLibrary></CiFLibraries>"#;

pub fn project() -> Bundle {
    Bundle::new().with("state.xml", STATE).with("game.xml", GAME)
}

fn first_line(project: &Bundle, actor: &str, target: &str) -> String {
    load(project, &Options::new()).perform("Tease", actor, target).unwrap().remove(0).lines.remove(0).text
}

#[test]
fn a_project_scores_and_speaks_the_same_directly_and_imported() {
    for form in [project(), tools::import(&project(), &Options::new()).unwrap().0] {
        assert_eq!(load(&form, &Options::new()).choices("Ann", None).unwrap()[0].desire, 3.0 + 2.0);
        assert_eq!(first_line(&form, "Ann", "Bo"), "So you were late for my recital, you big newt.");
        assert_eq!(first_line(&form, "Bo", "Ann"), "So you-know-what happened, you little toad.");
    }
}

#[test]
fn a_damaged_tag_is_repaired_with_a_warning() {
    for (from, to, said) in [
        ("little)%", "little)", "you big newt."),
        ("%gender", "gender", "you big newt."),
        ("%pejorative%.", "%pejorative%%, 100% so.", "you big newt, 100% so."),
        ("%pejorative%", "%nonsense%", "you big nonsense."),
    ] {
        let damaged = project().with("game.xml", GAME.replace(from, to));
        assert_eq!(first_line(&damaged, "Ann", "Bo"), format!("So you were late for my recital, {said}"));
        assert_problem(&problems(&damaged), "game.xml:9", "%");
    }
}

#[test]
fn each_fault_gets_its_file_line_and_cause() {
    for (text, line, words) in [
        (GAME.replace("</Effects>", "</Effect>"), 7, "not valid XML"),
        (GAME.replace("</CiFLibraries>", ""), 10, "not valid XML"),
        (GAME.replace("cat: nice", "cat: nise"), 6, "did you mean `nice`?"),
        (GAME.replace("weight=\"2\"", "weight=\"two\""), 6, "should be a number"),
        (
            GAME.replace("instantiationID=\"0\"", "instantiationID=\"9\""),
            8,
            "no effect of the exchange \"Tease\" plays the scene",
        ),
        (format!("<CiFLibraries>{}", "<a b='/>'>".repeat(100_000)), 1, "nested 64 deep at most"),
        (format!("<!DOCTYPE a [<!ENTITY e \"e\">]>{GAME}"), 1, "may not declare entities"),
    ] {
        assert_problem(&problems(&project().with("game.xml", text)), &format!("game.xml:{line}"), words);
    }
    assert_problem(&problems(&Bundle::new().with("game.xml", GAME)), "game.xml:1", "no state file");
}

#[test]
fn a_folder_with_old_libraries_and_other_states_runs_as_it_comes() {
    let folder = Bundle::new()
        .with("ADemoLibrary.xml", GAME.replace("teased", "used to tease"))
        .with("ADemoState.xml", STATE.replace("Ann", "Demo"))
        .with("Extra.xml", GAME.replace("Tease", "Rib").replace("Fond", "Keen"))
        .with("Games/Tease.xml", GAME)
        .with("PromWeekCharacters.xml", STATE);
    let (usual, found) = (load(&folder, &Options::new()), problems(&folder));
    assert_eq!((&*usual.characters()[0].id, usual.exchanges().len()), ("Ann", 2));
    assert_problem(&found, "ADemoLibrary.xml:1", "left out as an old copy");
    assert_problem(&found, "ADemoState.xml:1", "starts from `PromWeekCharacters`");
    assert_eq!(load(&folder, &Options::new().parameter("state", "ademostate.xml")).characters()[0].id, "Demo");
    let slip = tools::check(&folder, &Options::new().parameter("state", "ADemoStat")).problems;
    assert!(slip[0].to_string().contains("did you mean `ADemoState`"), "{slip:?}");
}
