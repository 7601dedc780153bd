//! Test results in JUnit's XML, which CI services read.

use std::time::Duration;

use parlour::study::TestResult;

use super::test::{opening, rate_text};
use crate::arguments::WorldChoice;
use crate::report::escaped;

const OPENING: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites";

pub fn is_ours(start: &[u8]) -> bool {
    start.starts_with(OPENING.as_bytes())
}

/// XML has no way to write these two.
fn text(text: &str) -> String {
    escaped(&text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}

fn case(choice: &WorldChoice, world: &str, result: &TestResult) -> String {
    let place = result.source.as_ref().map(|own| format!(" file=\"{}\" line=\"{}\"", text(&own.file), own.line));
    let mut xml =
        format!("    <testcase classname=\"{world}\" name=\"{}\"{}>\n", text(&result.name), place.unwrap_or_default());
    if let Some(first) = result.failures.first() {
        let lines: Vec<_> = result
            .failures
            .iter()
            .map(ToString::to_string)
            .chain(opening(choice, result))
            .map(|own| text(&own))
            .collect();
        xml += &format!(
            "      <failure type=\"expectation\" message=\"{}\">{}</failure>\n",
            text(&first.message),
            lines.join("\n")
        );
    }
    xml.extend(result.rate.iter().map(|rate| format!("      <system-out>{}</system-out>\n", rate_text(rate))));
    xml + "    </testcase>\n"
}

pub fn report(choice: &WorldChoice, results: &[TestResult], time: Duration) -> String {
    let (world, failed) =
        (text(&choice.world.to_string_lossy()), results.iter().filter(|own| !own.failures.is_empty()).count());
    let counts = format!(
        "name=\"{world}\" tests=\"{}\" failures=\"{failed}\" errors=\"0\" time=\"{:.3}\"",
        results.len(),
        time.as_secs_f64()
    );
    let cases: String = results.iter().map(|own| case(choice, &world, own)).collect();
    format!("{OPENING} {counts}>\n  <testsuite {counts} skipped=\"0\">\n{cases}  </testsuite>\n</testsuites>\n")
}
