//! Turns the output of `tests/suite.gd` into a verdict for each test.

use serde::Deserialize;

use super::tally::{Outcome, Verdict};
use crate::log::{Expectation, Log};
use crate::process::Ending;

/// Precedes an [`Event`] in JSON. `tests/test_case.gd` prints it.
const EVENT_MARKER: &str = "@sunder-test ";
const MAX_OUTPUT_LINES: usize = 200;
const MAX_FAILURES: usize = 50;

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event {
    Begin { name: String },
    Expect(Expectation),
    Fail { message: String },
    Skip { reason: String },
    End,
    Finished,
}

/// One test, or all that lies outside the tests.
#[derive(Default)]
struct Section {
    name: String,
    log: Log,
    expectations: Vec<Expectation>,
    failures: Vec<String>,
    skip_reason: Option<String>,
    output: Vec<String>,
}

impl Section {
    fn read(&mut self, line: &str) {
        if !self.log.read(line) && !line.is_empty() && self.output.len() < MAX_OUTPUT_LINES {
            self.output.push(line.to_owned());
        }
    }

    fn fail(&mut self, message: String) {
        if self.failures.len() < MAX_FAILURES {
            self.failures.push(message);
        }
    }

    fn outcome(mut self) -> Outcome {
        self.failures.extend(self.log.problems(&self.expectations));
        let verdict = if self.failures.is_empty() {
            self.skip_reason.map_or(Verdict::Passed, Verdict::Skipped)
        } else {
            Verdict::Failed(self.failures)
        };
        Outcome { name: self.name, verdict, output: self.output }
    }
}

pub struct Report {
    label: &'static str,
    outside: Section,
    test: Option<Section>,
    finished: bool,
}

impl Report {
    pub fn new(label: &'static str) -> Self {
        let outside = Section { name: format!("[{label}] outside the tests"), ..Section::default() };
        Self { label, outside, test: None, finished: false }
    }

    pub fn is_in_test(&self) -> bool {
        self.test.is_some()
    }

    /// Returns the outcome of the test that this line ends.
    pub fn read(&mut self, line: &str) -> Option<Outcome> {
        let section = self.test.as_mut().unwrap_or(&mut self.outside);
        let Some((before, event)) = line.split_once(EVENT_MARKER) else {
            section.read(line);
            return None;
        };
        if !before.is_empty() {
            section.read(before);
        }
        match serde_json::from_str(event) {
            Ok(Event::Begin { name }) => {
                let next = Section { name: format!("[{}] {name}", self.label), ..Section::default() };
                return self.test.replace(next).map(unfinished);
            }
            Ok(Event::Expect(expectation)) => section.expectations.push(expectation),
            Ok(Event::Fail { message }) => section.fail(message),
            Ok(Event::Skip { reason }) => section.skip_reason = Some(reason),
            Ok(Event::End) => return self.test.take().map(Section::outcome),
            Ok(Event::Finished) => self.finished = true,
            Err(error) => section.fail(format!("cannot read the event {event}: {error}")),
        }
        None
    }

    /// The failures that remain: a test that was cut short, and the run as a whole.
    pub fn finish(mut self, ending: Ending) -> impl Iterator<Item = Outcome> {
        self.outside.failures.extend(ending.problem("Godot"));
        if !self.finished {
            self.outside.failures.push("the run did not reach its end".to_owned());
        }
        let outcomes = self.test.map(unfinished).into_iter().chain([self.outside.outcome()]);
        outcomes.filter(|outcome| matches!(outcome.verdict, Verdict::Failed(_)))
    }
}

fn unfinished(mut test: Section) -> Outcome {
    test.failures.push("the test did not reach its end".to_owned());
    test.outcome()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEGIN: &str = r#"@sunder-test {"event":"begin","name":"a"}"#;
    const EXPECT: &str = r#"@sunder-test {"event":"expect","severity":"error","text":"ERROR: bad"}"#;
    const SKIP: &str = r#"@sunder-test {"event":"skip","reason":"why"}"#;
    const END: &str = r#"@sunder-test {"event":"end"}"#;
    const FINISHED: &str = r#"@sunder-test {"event":"finished"}"#;

    fn passes(lines: &[&str]) -> Vec<bool> {
        let mut report = Report::new("jolt");
        let mut outcomes: Vec<_> = lines.iter().filter_map(|line| report.read(line)).collect();
        outcomes.extend(report.finish(Ending::Exited(Default::default())));
        outcomes.iter().map(|outcome| !matches!(outcome.verdict, Verdict::Failed(_))).collect()
    }

    #[test]
    fn an_announcement_holds_only_within_its_test() {
        assert_eq!(passes(&[BEGIN, EXPECT, "ERROR: bad", END, FINISHED]), [true]);
        assert_eq!(passes(&[BEGIN, EXPECT, END, BEGIN, "ERROR: bad", END, FINISHED]), [false, false]);
    }

    #[test]
    fn a_skip_hides_no_error() {
        assert_eq!(passes(&[BEGIN, SKIP, "ERROR: bad", END, FINISHED]), [false]);
    }

    #[test]
    fn the_run_fails_on_an_entry_outside_the_tests_or_a_missing_end() {
        assert_eq!(passes(&["ERROR: bad", BEGIN, END, FINISHED]), [true, false]);
        assert_eq!(passes(&[BEGIN, END, FINISHED, "1 RID was leaked"]), [true, false]);
        assert_eq!(passes(&[BEGIN, END]), [true, false]);
        assert_eq!(passes(&[BEGIN, "@sunder-test {", END, FINISHED]), [false]);
    }
}
