//! Networks and surveys, as researchers' tools write them.

use parlour::{Bundle, Options, Severity, Value, World};

use crate::{assert_problem, load, problems};

fn ties(file: &str, text: &str, rest: &str) -> Bundle {
    let source = format!("score trust from 0 to 9, usually 0\nrelationship friends\ntable \"{file}\" of ties\n{rest}");
    Bundle::new().with("w.parlour", source).with(file, text)
}

fn trust(world: &World) -> Vec<String> {
    let tie = |tie: parlour::Tie| match tie.value {
        Value::Number(value) => format!("{}>{}={value}", tie.from, tie.to),
        other => panic!("{other:?}"),
    };
    let mut all: Vec<_> = world.ties("trust").unwrap().into_iter().map(tie).collect();
    all.sort();
    all
}

#[test]
fn every_spelling_of_an_edge_list_gives_the_same_ties() {
    for (file, text) in [
        ("e.csv", "1,2,4\n2,3,5\n"),
        ("e.txt", "\u{feff}1;2;4\r\n2;3;5"),
        ("e.edgelist", "1 2 {'weight': 4}\n2 3 {'kind': 'kin', 'weight': 5}\n"),
        ("e.txt", "# Directed graph: a study, of ties\n# FromNodeId\tToNodeId\n1\t2\t4\n2\t3\t5\n"),
        ("e.edges", "% asym posweighted\n% 2 3 3\n  1   2 4 \n 2\t3  5\n"),
        ("e.csv", "#,Source,Target,Weight\n7,1,2,4\n8,2,3,5\n"),
        ("e.csv", "#row,first,second,value,weight\n7,1,2,4,70\n8,2,3,5,70\n"),
        ("e.txt", "first second value\n1 2 4\n2  3 5\n"),
        ("e.csv", "Source,Target,Type,Id,Label,Weight\n1,2,Directed,0,,4\n2,3,Directed,1,,5\n"),
        ("e.csv", "\"\",\"from\",\"to\",\"weight\"\n\"1\",\"1\",\"2\",4\n\"2\",\"2\",\"3\",5\n"),
        ("e.csv", "Survey\ni,j,w\n1,2,4\n2,3,5\n"),
    ] {
        let bundle = ties(file, text, "  fact is trust\n");
        assert_eq!(problems(&bundle), [], "{text}");
        assert_eq!(trust(&load(&bundle, &Options::new())), ["1>2=4", "2>3=5"], "{text}");
    }
    assert_problem(
        &problems(&ties("e.edgelist", "Ann Lee Bo {}\n", "  fact is friends\n")),
        "e.edgelist:1",
        "more than two names",
    );
    let by_number = ties(
        "e.txt",
        "x 4 \"Ann Lee\" Bo\n",
        "  fact is trust\n  first from column 3\n  second from column 4\n  value from column 2\n",
    );
    assert_eq!(trust(&load(&by_number, &Options::new())), ["Ann Lee>Bo=4"]);
}

#[test]
fn a_guess_about_a_list_with_no_header_is_a_warning() {
    for (text, words) in [
        ("Student,Friend\nAda,Ben\nBen,Cy\n", "taken for a tie"),
        ("Student,Friend,Strength\nAda,Ben,1\n", "taken for a header"),
        ("1,2,3,4\n2,3,4,5\n", "only two names and a weight"),
        (",A,B,C\nA,0,1,1\n", "does not begin with two names"),
    ] {
        assert_problem(&problems(&ties("e.csv", text, "  fact is friends\n")), "e.csv:1", words);
    }
    assert_eq!(
        load(&ties("e.csv", "Ada,Ben,NA\nCy,Di,2\n", "  fact is friends\n"), &Options::new()).characters().len(),
        4
    );
}

#[test]
fn an_undirected_edge_goes_both_ways() {
    for (text, rest) in [
        ("Source,Target,Type,Weight\nA,B,Undirected,4\n", ""),
        ("% sym\nA B 4\n", ""),
        ("first,second,value,directed\nA,B,strong,0\n", "  strong means 4\n"),
        ("A B 4\nB A 4\n", "  direction is undirected\n"),
    ] {
        let bundle = ties("e.txt", text, &format!("  fact is trust\n{rest}"));
        assert_eq!(
            (trust(&load(&bundle, &Options::new())), problems(&bundle)),
            (vec!["A>B=4".to_owned(), "B>A=4".to_owned()], vec![])
        );
    }
}

#[test]
fn strangers_join_the_cast_only_if_there_is_none_or_the_author_says_so() {
    let cast = |rest: &str| {
        load(&ties("e.txt", "A B 3\n", &format!("  fact is friends\n{rest}")), &Options::new()).characters().len()
    };
    assert_eq!([cast(""), cast("character A\n"), cast("  strangers join the cast\ncharacter Z\n")], [2, 1, 3]);
}

#[test]
fn graphml_gives_its_nodes_edges_directions_and_defaults() {
    let graph = r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><key id="n" for="node" attr.name="name"/>
        <key id="w" for="edge" attr.name="weight"><default>1</default></key><graph edgedefault="undirected">
        <node id="n0"><data key="n">A</data></node><node id="n1"><data key="n">B</data></node><node id="n2"><data key="n">C</data></node>
        <node id="n3"><data key="n">Loner</data></node><edge source="n0" target="n1"><data key="w">4.0</data></edge>
        <edge source="n1" target="n2" directed="true"/>
        <hyperedge/></graph></graphml>"#;
    let bundle = ties("g.graphml", graph, "  fact is trust\n");
    let world = load(&bundle, &Options::new());
    assert_eq!(trust(&world), ["A>B=4", "B>A=4", "B>C=1"]);
    assert_eq!(world.characters().len(), 4);
    assert_problem(&problems(&bundle), "g.graphml:6", "hyperedges are left out");
}

#[test]
fn an_unknown_answer_is_one_warning_and_a_missing_value() {
    let survey = |rest: &str| {
        let source = format!(
            "scale likert: disagree, neutral, agree\ntable \"s.csv\" of views\n  attitude on parks from Q1\n  attitude on buses from Q2\n{rest}"
        );
        Bundle::new().with("w.parlour", source).with("s.csv", "name,Q1,Q2\nR1,agree,Not sure\nR2,Not sure,disagree\n")
    };
    let found = problems(&survey(""));
    assert!(found.len() == 1 && found[0].severity == Severity::Warning, "{found:?}");
    assert_problem(&found, "s.csv:2", "`Not sure`");
    assert!(
        load(&survey(""), &Options::new()).holds("attitude of R1 on parks = 1, attitude of R2 on buses = -1").unwrap()
    );
    assert_eq!(problems(&survey("  \"not sure\" means nothing\n")), []);
    assert!(
        load(&survey("  \"Not sure\" means 0.25\n"), &Options::new()).holds("attitude of R2 on parks = 0.25").unwrap()
    );
    assert_eq!(problems(&survey("  strict\n"))[0].severity, Severity::Error);
}

#[test]
fn words_can_mean_numbers_on_a_columns_own_scale_and_nodes_are_called_by_their_labels() {
    let source = "table \"s.csv\" of people\ntable \"s.csv\" of views\n  attitude on parks from Q between 1 and 5\n  never means 1\n  often means 4\n";
    let bundle = Bundle::new().with("w.parlour", source).with("s.csv", "Id,Label,Q\nA,Ada,never\nB,Ben,often\n");
    let world = load(&bundle, &Options::new());
    assert!(world.holds("attitude of A on parks = -1, attitude of B on parks = 0.5").unwrap());
    assert_eq!(world.name_of("A"), Some("Ada"));
}
