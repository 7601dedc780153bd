//! Expected values are worked by hand from the specifications of AIML 1.0.1 and 2.0.

use parlour::{Bundle, Chatbot};
use proptest::prelude::*;

/// Each is a pattern, with any `<that>` after it, and a template.
pub fn aiml(categories: &[(&str, &str)]) -> String {
    let category = |(path, template): &(&str, &str)| {
        let (pattern, rest) = path.split_at(path.find("<that>").or(path.find("<topic>")).unwrap_or(path.len()));
        format!("<category><pattern>{pattern}</pattern>{rest}<template>{template}</template></category>\n")
    };
    format!("<aiml>\n{}</aiml>\n", categories.iter().map(category).collect::<String>())
}

fn bot(categories: &[(&str, &str)]) -> Chatbot {
    let files =
        Bundle::new().with("sets/colour.txt", "red\r\nsea green\r\n").with("capital.map", r#"[["Sumer", "Uruk"]]"#);
    Chatbot::load(&files.with("a.aiml", aiml(categories)))
}

#[track_caller]
fn assert_says(bot: &mut Chatbot, pairs: &[(&str, &str)]) {
    assert_eq!(
        pairs.iter().map(|own| bot.reply(own.0).reply).collect::<Vec<_>>(),
        pairs.iter().map(|own| own.1).collect::<Vec<_>>()
    );
}

#[test]
fn wildcards_and_sets_are_tried_in_the_order_of_the_specification() {
    let ranked = [
        ("GO $RED", "1"),
        ("GO #", "2"),
        ("GO _", "3"),
        ("GO RED", "4"),
        ("GO <set>colour</set>", "5"),
        ("GO ^", "6"),
        ("GO *", "7"),
    ];
    for first in 0..ranked.len() {
        assert_eq!(bot(&ranked[first..]).reply("go red").reply, ranked[first].1);
    }
    let mut bot =
        bot(&[("^ I LIKE <set>colour</set> *", "[<star/>|<star index=\"2\"/>|<star><index>3</index></star>]")]);
    assert_says(&mut bot, &[("I like Sea Green e-mail, mostly!", "[|Sea Green|e-mail, mostly]"), ("I like red", "")]);
}

#[test]
fn that_topics_and_predicates_belong_to_one_conversation() {
    let mut one = bot(&[
        ("CALL ME *", "Hello. Are you well, <set name=\"name\"><formal><star/></formal></set>?"),
        ("YES<that>ARE YOU WELL *</that>", "Good, <thatstar/>.<think><set name=\"topic\">old cities</set></think>"),
        (
            "YES<topic>OLD *</topic>",
            "On <topicstar/>, <get name=\"name\"/>: <map name=\"capital\">sumer</map>, after <input index=\"3\"/>.",
        ),
        ("YES", "What?"),
    ]);
    let mut other = one.clone();
    assert_says(
        &mut one,
        &[
            ("call me ada", "Hello. Are you well, Ada?"),
            ("Yes!", "Good, Ada."),
            ("yes", "On cities, Ada: Uruk, after call me ada."),
        ],
    );
    assert_says(&mut other, &[("yes", "What?")]);
}

#[test]
fn a_loop_counts_with_a_variable_that_no_other_category_sees() {
    let count = "<think><set var=\"n\">0</set></think><condition var=\"n\"><li><value><star/></value>done<srai>N</srai></li>\
        <li><set var=\"n\"><map name=\"successor\"><get var=\"n\"/></map></set> <loop/></li></condition>";
    assert_says(
        &mut bot(&[("COUNT TO <set>number</set>", count), ("N", "<get var=\"n\"/>!")]),
        &[("count to 3", "1 2 3 done!")],
    );
}

#[test]
fn any_script_matches_with_spaces_or_without() {
    let mut bot = bot(&[
        ("我叫*", "你好，<star/>。"),
        ("ΓΕΙΆ *", "<uppercase><star/></uppercase>"),
        ("ฉันชื่อ *", "<star/>"),
        ("नमस्ते *", "<star/>"),
        ("CAFÉ", "oui"),
    ]);
    assert_says(
        &mut bot,
        &[
            ("我叫小明。", "你好，小明。"),
            ("γειά σου", "ΣΟΥ"),
            ("ฉันชื่อมานี", "มานี"),
            ("नमस्ते दोस्त", "दोस्त"),
            ("cafe\u{301}", "oui"),
        ],
    );
}

#[test]
fn random_goes_by_the_seed_and_gives_each_item_its_share() {
    let draws = |seed| {
        let mut bot = bot(&[("*", "<random><li>a</li><li>b</li><li>c</li></random>")]);
        bot.set_seed(seed);
        (0..900).map(|_| bot.reply("go").reply).collect::<String>()
    };
    assert!(draws(1) == draws(1) && draws(1) != draws(2));
    assert!(["a", "b", "c"].iter().all(|item| (250..350).contains(&draws(1).matches(item).count())));
}

#[test]
fn the_date_is_the_hosts() {
    let mut bot = bot(&[("*", "<date format=\"%A %d %B %Y, %I:%M %p\" timezone=\"1\"/>")]);
    bot.set_time(951_825_600);
    assert_says(&mut bot, &[("when", "Tuesday 29 February 2000, 01:00 PM")]);
}

#[test]
fn nothing_is_run_or_read_and_what_has_no_end_is_stopped_with_a_message() {
    let mut bot = bot(&[
        ("RUN", "a<system>echo no</system><javascript>1</javascript><learn>a.aiml</learn>b"),
        ("ROUND", "<srai>ROUND</srai>"),
        ("SPLIT *", "<srai>SPLIT <star/></srai><srai>SPLIT <star/></srai>"),
        ("GROW *", "<srai>GROW <star/> <star/></srai>"),
        ("SPIN", "<condition name=\"a\"><li>x<loop/></li></condition>"),
        ("* A * A * A * A * A * A * A * A * B", "found"),
    ]);
    assert_eq!(
        (bot.reply("run").reply, bot.problems().iter().map(|own| own.line.unwrap()).collect::<Vec<_>>()),
        ("ab".to_owned(), vec![2; 3])
    );
    for input in ["round", "split a", "grow a", "spin"] {
        let reply = bot.reply(input);
        assert!(reply.reply.is_empty() && reply.problem.unwrap().contains("without end"), "{input}");
    }
    assert_says(&mut bot, &[(&"a ".repeat(400), "")]);
    let bomb = "<!DOCTYPE aiml [<!ENTITY a \"ha\"><!ENTITY b \"&a;&a;\"><!ENTITY c SYSTEM \"a.aiml\">]>";
    let mut bot =
        Chatbot::load(&Bundle::new().with("a.aiml", format!("{bomb}{}", aiml(&[("*", "&a; &b; &c; &#233;&amp;")]))));
    assert_eq!((bot.reply("go").reply, bot.problems().len()), ("ha &b; &c; é&".to_owned(), 2));
}

#[test]
fn what_is_typed_stays_text_even_when_it_is_learned() {
    let learn = "<learn><category><pattern><eval><star/></eval></pattern><template>It is <eval><star index=\"2\"/></eval></template></category></learn>OK";
    let mut bot = bot(&[("* MEANS *", learn), ("ECHO *", "<star/>"), ("SECRET", "42")]);
    assert_says(
        &mut bot,
        &[
            ("echo a <srai>SECRET</srai> b", "a <srai>SECRET</srai> b"),
            ("a * b means x <srai>SECRET</srai> y", "OK"),
            ("a z b", ""),
            ("a b", "It is x <srai>SECRET</srai> y"),
        ],
    );
}

#[test]
fn a_faulty_file_loses_only_what_is_faulty_and_declared_encodings_are_honoured() {
    let source = aiml(&[
        ("ONE", "a <set name=\"n\">b"),
        ("", "none"),
        ("TWO", "fish & chips <peron/>"),
        ("DEEP", &"<think>".repeat(99)),
        ("THREE", "c"),
    ]);
    let mut bot = Chatbot::load(&Bundle::new().with("a.aiml", source));
    assert_says(&mut bot, &[("one", "a b"), ("two", "fish & chips"), ("deep", ""), ("three", "c")]);
    assert_eq!(bot.problems().iter().map(|own| own.line.unwrap()).collect::<Vec<_>>(), [2, 3, 4, 4, 5]);
    let [head, tail] =
        ["<?xml version='1.0' encoding='KOI8-R'?><category><pattern>*</pattern><template>", "</template></category>"];
    let wide: Vec<_> = format!("\u{feff}{}", aiml(&[("*", "да")])).encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [[head.as_bytes(), b"\xc4\xc1", tail.as_bytes()].concat(), wide] {
        assert_says(&mut Chatbot::load(&Bundle::new().with("a.aiml", bytes)), &[("go", "да")]);
    }
}

proptest! {
    #![proptest_config(crate::mutations::seeded())]

    #[test]
    fn a_damaged_file_keeps_its_last_category_and_any_input_is_answered(cuts in prop::collection::vec((0..400usize, 0..9usize, "[<>/&\" é我]?"), 1..5), input in "\\PC{0,40}") {
        let mut damaged: Vec<_> = aiml(&[
            ("* <set>colour</set> ^<that>#</that>", "<condition name=\"a\"><li value=\"*\"><sr/><loop/></li><li><that index=\"1,2\"/></li></condition>"),
            ("_", "<random><li><person/></li></random><learn><category><pattern><eval><star/></eval></pattern><template><explode><input/></explode></template></category></learn>"),
        ]).chars().collect();
        for (at, length, new) in cuts {
            let at = at % damaged.len();
            damaged.splice(at..(at + length).min(damaged.len()), new.chars());
        }
        let files = Bundle::new().with("a.aiml", String::from_iter(damaged)).with("b.aiml", aiml(&[("$LAST", "kept")]));
        let mut bot = Chatbot::load(&files);
        (0..2).for_each(|_| drop(bot.reply(&input)));
        bot.restart();
        prop_assert_eq!(bot.reply("last").reply, "kept");
    }
}

fn pandorabot(categories: &[(&str, &str)], files: &[(&str, &str)]) -> Chatbot {
    Chatbot::load(
        &files
            .iter()
            .fold(Bundle::new().with("aiml/a.aiml", aiml(categories)), |all, (name, text)| all.with(*name, *text)),
    )
}

#[test]
fn a_pandorabots_bot_brings_its_properties_defaults_and_substitutions() {
    let categories = [
        (
            "NAME",
            r#"<bot name="name"/> <bot name="age"/> <get name="env"/> <get name="hat"/> <get var="v"/> <map name="m">k</map>"#,
        ),
        ("HAT", r#"<condition name="hat"><li value="*">set</li><li value="unknown">unset</li></condition>"#),
        ("ECHO *", "<star/>"),
        ("BACK *", "<denormalize><star/></denormalize>"),
        ("FLIP *", "<person/>"),
    ];
    let mut bot = pandorabot(
        &categories,
        &[
            (
                "system/b.properties",
                r#"[["name", "Tansy"], ["default-get", "unknown"], ["default-property", "unsaid"], ["default-map", "unmapped"]]"#,
            ),
            ("system/b.pdefaults", r#"[["env", "browser"]]"#),
            (
                "substitutions/normal.substitution",
                r#"[[" hullo ", " hello "], [" dr. ", " Doctor "], [".com", " dot com "], ["%20", " "], [" s.", " S "]]"#,
            ),
            ("substitutions/denormal.substitution", r#"[[" dot com ", ".com"]]"#),
            ("substitutions/person.substitution", r#"[[" with you ", " with me "], [" with me ", " with you "]]"#),
        ],
    );
    assert_says(
        &mut bot,
        &[
            ("name", "Tansy unsaid browser unknown unknown unmapped"),
            ("hat", "unset"),
            ("echo hullo, hullos and Dr. Who at a%20b.com", "hello, hullos and Doctor Who at a b dot com"),
            ("echo it's. echo more", "it's more"),
            ("back a.com now", "a.com now"),
            ("flip with me with you", "with you with me"),
        ],
    );
    assert_says(&mut pandorabot(&categories, &[("gradle.properties", "name=x\n")]), &[("name", "unknown")]);
}

#[test]
fn nouns_have_a_singular_and_a_plural() {
    let mut bot =
        bot(&[("ONE *", r#"<map name="singular"><star/></map>"#), ("MANY *", r#"<map name="plural"><star/></map>"#)]);
    for pair in "cat/cats,box/boxes,church/churches,City/Cities,day/days,wolf/wolves,house/houses,bus/buses,glass/glasses,tall woman/tall women,\
                 MOUSE/MICE,human/humans,sheep/sheep,potato/potatoes,shoe/shoes,horse/horses,movie/movies,person/people".split(',') {
        let (one, many) = pair.split_once('/').unwrap();
        for word in [one, many] {
            assert_says(&mut bot, &[(&format!("one {word}"), one), (&format!("many {word}"), many)]);
        }
    }
}

/// 1,000,000,000 seconds after 1970 was Sunday 9 September 2001, at 01:46:40.
#[test]
fn dates_and_intervals_take_either_sort_of_format() {
    let between = |format: &str, style: &str, from: &str, to: &str| {
        format!("<interval {format}><style>{style}</style><from>{from}</from><to>{to}</to></interval>")
    };
    for (template, expected) in [
        (
            r#"<date jformat="EEEEEEEEEE, MMMMMMMMM d, ''yy 'at' h:mm a"/>"#.to_owned(),
            "Sunday, September 9, '01 at 1:46 AM",
        ),
        (r#"<date format="%Y" jformat="dd"/> <date><jformat>MM</jformat></date>"#.to_owned(), "2001 09"),
        (between("", "years", "March 01, 2000", "March 02, 2010"), "10"),
        (between("", "years", "march 3, 2000", "MARCH 2, 2010"), "9"),
        (between("jformat='yyyy-MM-dd'", "months", "2000-01-15", "2001-03-14"), "13"),
        (between("format='%B %d'", "days", "December 29", "December 25"), "-4"),
        (between("jformat='h:mm a'", "minutes", "11:30 AM", "12:15 PM"), "45"),
        (between("jformat='yyyy DDD'", "days", "2020 001", "2020 100"), "99"),
        (between("format='%H %z'", "hours", "12 +0000", "12 -0500"), "5"),
        (r#"<date format="%H:%M" timezone="5.5"/>"#.to_owned(), "07:16"),
        (between("", "years", "never", "March 02, 2010"), "unknown"),
        ("<interval><from>September 10, 1990</from></interval>".to_owned(), "10"),
    ] {
        let mut bot = bot(&[("WHEN", &template)]);
        bot.set_time(1_000_000_000);
        assert_says(&mut bot, &[("when", expected)]);
    }
}

#[test]
fn what_cannot_be_honoured_is_warned_of_at_its_line() {
    let bot = pandorabot(
        &[("A", "<date locale='fr_FR'/>"), ("B</pattern><pattern>C", "b")],
        &[("m.map", "[[\"a\", 1],\n[\"b\"]]"), ("odd.substitution", "[]")],
    );
    for (place, words) in [
        ("aiml/a.aiml:2", "in English"),
        ("aiml/a.aiml:3", "second one"),
        ("m.map:2", "a key and a value"),
        ("odd.substitution:1", "not used"),
    ] {
        crate::assert_problem(&bot.problems(), place, words);
    }
}
