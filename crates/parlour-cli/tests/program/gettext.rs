//! A translator's round trip. Each journey is played alone, and again under the eye of gettext's own tools.

use std::process::Command;

use crate::Desk;

const FILE: &str = "w/locales/pl.po";
const MORNING: &str = "msgid \"Good morning.\"\nmsgstr \"\"";

struct Translator {
    desk: Desk,
    has_gettext: bool,
}

impl Translator {
    fn new(has_gettext: bool) -> Self {
        let this = Self { desk: Desk::new(), has_gettext };
        this.reword("Good morning.");
        this
    }

    fn reword(&self, line: &str) {
        let source = "character Ann\ncharacter Bo\nexchange greet_someone_warmly_and_at_such_length_that_gettext_wraps_the_id(x, y)\n  x prefers +1\n  accepted\n";
        self.desk.write("w/w.parlour", &format!("{source}    x: \"{line}\"\n"));
        self.update("pl");
    }

    #[track_caller]
    fn tool(&self, line: &str) {
        let mut words = line.split(' ');
        let output = Command::new(words.next().unwrap())
            .args(words)
            .current_dir(self.desk.path(""))
            .env("LC_ALL", "C")
            .output()
            .unwrap();
        let complaints = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && complaints.is_empty(), "{line}: {complaints}\n{}", self.desk.read(FILE));
    }

    /// A second update must change nothing.
    #[track_caller]
    fn update(&self, locale: &str) {
        let [first, second] = [(); 2].map(|()| {
            self.desk.output(&format!("strings w --locale {locale} --update"));
            self.desk.read(FILE)
        });
        assert_eq!(first, second);
        if self.has_gettext {
            self.tool(&format!("msgfmt --check -o out.mo {FILE}"));
        }
    }

    #[track_caller]
    fn edit(&self, old: &str, new: &str) {
        assert!(self.desk.read(FILE).contains(old), "{old}");
        self.desk.write(FILE, &self.desk.read(FILE).replacen(old, new, 1));
    }

    fn translate(&self, text: &str) {
        self.edit(MORNING, &format!("msgid \"Good morning.\"\nmsgstr \"{text}\""));
    }

    fn said(&self, locale: &str) -> String {
        let events = self.desk.json(&format!("run w --steps 1 --locale {locale}"));
        events.iter().find_map(|event| event["lines"][0]["text"].as_str()).unwrap().to_owned()
    }

    #[track_caller]
    fn assert_kept(&self, pieces: &[&str]) {
        let file = self.desk.read(FILE);
        assert!(pieces.iter().all(|piece| file.contains(piece)), "{pieces:?} in {file}");
    }
}

macro_rules! journeys {
    ($($name:ident)*) => {
        mod alone {$(
            #[test]
            fn $name() {
                super::$name(&super::Translator::new(false));
            }
        )*}
        mod with_its_tools {$(
            #[test]
            #[ignore = "needs gettext's tools"]
            fn $name() {
                super::$name(&super::Translator::new(true));
            }
        )*}
    };
}

journeys! {
    a_rewording_that_is_undone_brings_its_translation_back
    a_declared_charset_is_read
    escapes_are_read_as_in_c
    entries_of_a_games_own_are_kept
    what_msgfmt_would_refuse_is_mended_without_loss
    every_spelling_of_a_locale_finds_its_file
}

fn a_rewording_that_is_undone_brings_its_translation_back(translator: &Translator) {
    translator.translate("Dzień dobry.");
    translator.edit("#. said by", "# Formal.\n#no space\n#, no-wrap\n#. said by");
    if translator.has_gettext {
        translator.desk.output("strings w -o w.pot");
        translator.edit("#, no-wrap", "#, no-c-format");
        translator.tool(&format!("msgmerge --quiet --previous --update --backup=none --force-po {FILE} w.pot"));
        translator.tool(&format!("msgcat --width=40 -o {FILE} {FILE}"));
        translator.assert_kept(&["msgctxt \"\"\n"]);
    }
    translator.reword("Morning.");
    assert_eq!(translator.said("pl"), "Morning.");
    translator.assert_kept(&[
        "Formal.\n",
        "no space\n",
        "#~ msgstr \"Dzień dobry.\"",
        "msgid \"Morning.\"\nmsgstr \"Dzień dobry.\"",
    ]);
    assert!(translator.has_gettext || translator.desk.read(FILE).contains("#, no-wrap\n#~ msgctxt"));
    translator.reword("Good morning.");
    assert_eq!(translator.said("pl"), "Dzień dobry.");
    assert!(!translator.desk.read(FILE).contains("#~"));
    translator.assert_kept(&["Formal.\n"]);
}

fn a_declared_charset_is_read(translator: &Translator) {
    if translator.has_gettext {
        translator.translate("Żółwiu.");
        translator.tool(&format!("msgconv -t ISO-8859-2 -o {FILE} {FILE}"));
    } else {
        translator.translate("@\\363\\263wiu.");
        let text = translator.desk.read(FILE).replace("UTF-8", "ISO-8859-2").replace(|c: char| !c.is_ascii(), "");
        let bytes: Vec<_> = text.bytes().map(|byte| if byte == b'@' { 0xaf } else { byte }).collect();
        std::fs::write(translator.desk.path(FILE), bytes).unwrap();
    }
    assert_eq!(translator.said("pl"), "Żółwiu.");
    translator.update("pl");
    translator.assert_kept(&["charset=UTF-8", "Żółwiu."]);
}

fn escapes_are_read_as_in_c(translator: &Translator) {
    translator.translate("A\\r\\102\" \"\\x43 \\303\\251.");
    for _ in 0..2 {
        assert_eq!(translator.said("pl"), "A\rBC é.");
        translator.update("pl");
    }
}

fn entries_of_a_games_own_are_kept(translator: &Translator) {
    let own = [
        "#: menu.c:4\nmsgid \"Quit\"\nmsgstr \"Wyjdź\"\n",
        "msgctxt \"menu\"\nmsgid \"Open\"\nmsgstr \"Otwórz\"\n",
        "#, c-format\nmsgid \"%d cat\"\nmsgid_plural \"%d cats\"\nmsgstr[0] \"%d kot\"\nmsgstr[1] \"%d koty\"\nmsgstr[2] \"%d kotów\"\n",
        "# Ask Ola.\n#, fuzzy\n#~| msgid \"Bye\"\n#~ msgid \"Goodbye\"\n#~ msgstr \"Pa\"\n",
        "# The end.\n",
    ];
    let forms =
        "\"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);\\n\"\n";
    translator.edit("\"MIME", &format!("{forms}\"MIME"));
    translator.desk.write(FILE, &format!("{}\n{}", translator.desk.read(FILE), own.join("\n")));
    translator.update("pl");
    translator.assert_kept(&own);
    translator.assert_kept(&[forms]);
}

fn what_msgfmt_would_refuse_is_mended_without_loss(translator: &Translator) {
    translator.translate("Witaj.\\n");
    let faults = "\nmsgid \"a\"\nmsgstr \"one\"\n\nmsgid \"a\"\nmsgstr \"two\"\n\n#~ msgid \"a\"\n#~ msgstr \"three\"\n\n\
                  msgid \"b\"\nmsgid_plural \"bs\"\nmsgstr[0] \"four\"\nmsgstr[1] \"five\"\n\n\
                  #, c-format\n#| checked by Ola\nmsgid \"%d cats\"\nmsgstr \"koty %s\"\n";
    translator.desk.write(FILE, &(translator.desk.read(FILE) + faults));
    translator.update("pl");
    translator.assert_kept(&[
        "Witaj.",
        "checked by Ola",
        "koty %s",
        "one",
        "msgstr \"two\"",
        "three",
        "msgstr[1] \"five\"",
    ]);
    translator.edit("msgstr \"two\"", "msgstr \"two");
    let (before, refusal) = (translator.desk.read(FILE), translator.desk.run("strings w --locale pl --update"));
    assert!(refusal.code == 1 && refusal.err.contains("pl.po:") && translator.desk.read(FILE) == before);
}

fn every_spelling_of_a_locale_finds_its_file(translator: &Translator) {
    let blank = translator.desk.read(FILE);
    for name in ["pt_BR", "pt", "zh_Hant", "zh_CN", "sr@latin", "sr", "de/LC_MESSAGES/game"] {
        translator.desk.write(
            &format!("w/locales/{name}.po"),
            &blank.replace(MORNING, &format!("msgid \"Good morning.\"\nmsgstr \"In {name}.\"")),
        );
    }
    translator.desk.write("w/locale/pt_BR/LC_MESSAGES/ui.po", "msgid \"Quit\"\nmsgstr \"Sair\"\n");
    for (asked, file) in [
        ("pt-br", "pt_BR"),
        ("pt_BR.UTF-8", "pt_BR"),
        ("pt-PT", "pt"),
        ("zh_Hant_TW", "zh_Hant"),
        ("zh-HK", "zh_Hant"),
        ("zh-Hans", "zh_CN"),
        ("sr@latin", "sr@latin"),
        ("sr-Latn-RS", "sr@latin"),
        ("sr_RS", "sr"),
        ("de_AT@euro", "de/LC_MESSAGES/game"),
    ] {
        assert_eq!(translator.said(asked), format!("In {file}."), "{asked}");
    }
    for locale in ["pt-BR", "sr_Latn", "sr@latin"] {
        translator.update(locale);
    }
    assert_eq!(std::fs::read_dir(translator.desk.path("w/locales")).unwrap().count(), 8);
    translator.update("pt_PT");
    assert!(
        translator.desk.read("w/locales/pt_PT.po").contains("Language: pt_PT") && translator.said("pt_PT") == "In pt."
    );
}
