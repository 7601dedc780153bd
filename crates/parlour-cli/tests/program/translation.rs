//! No English is left in `why` or `play` once a world has been translated.

use crate::Desk;

/// Everything that it declares is in Greek letters, so any Latin word that is printed is the program's own.
const WORLD: &str = r#"
world "Α"
  edition 0.2
knowledge
status λ
label κ
  summary "{x} κ {y}"
  news 1
  bad for y 0.5
character Β
character Γ
character Δ
exchange "μ"(x, y)
  when not λ(x)
  x prefers +1 because "{x} ν {y}"
  y resists +1 when λ(y) because "{y} ξ"
  accepted
    summary "{x} μ {y}"
    label κ
    seen by Δ
    λ(x)
  rejected
    summary "{y} ο"
goal "Π" for Β
  within 9 turns
  needs "ρ" when λ(Γ)
"#;

/// The words in backticks are typed, and stay as they are.
fn latin_words(text: &str) -> Vec<&str> {
    let prose = text.split('`').step_by(2).flat_map(str::lines).filter(|line| !line.starts_with("Β> "));
    prose
        .flat_map(|line| line.split(|letter: char| !letter.is_ascii_alphabetic()))
        .filter(|word| word.len() > 1)
        .collect()
}

#[test]
fn why_and_play_speak_russian_to_a_world_whose_file_is_empty() {
    let desk = Desk::new();
    desk.write("w/w.parlour", WORLD);
    desk.write("w/locales/ru.po", "");
    let typed = "goals\nwhy\ntree\nundo\nyes\n9\nwait 0\nμ Ω\nμ Γ\nwhy\ntree\nwhy not μ Δ\ntree\nwhy λ(Β)\ntree\n\
                 ask Δ\nask Δ 1\nas Γ\noptions\nwait 3\nundo\nxyzzy\n";
    let mut said = desk.typing("play w --as Β --locale ru", typed).out;
    for question in ["--event 1", "--event 1 --tree", "--not μ(Β,Γ)", "--fact κ(Β,Γ) --tree", "--if-not 1"] {
        said += &desk.output(&format!("why w --locale ru {question}"));
    }
    // These are the language's own names, the file's, and a flag.
    let code = [
        "true",
        "false",
        "not",
        "liking",
        "dominance",
        "familiarity",
        "solidarity",
        "feels",
        "shows",
        "distress",
        "at",
        "pleasure",
        "arousal",
        "control",
        "knows",
        "saw",
        "parlour",
        "tree",
    ];
    let english: Vec<_> = latin_words(&said).into_iter().filter(|word| !code.contains(word)).collect();
    assert!(said.len() > 2000 && english.is_empty(), "{english:?} in {said}");
}
