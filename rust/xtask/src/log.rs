//! Finds errors, warnings, panics and leaks in Godot's output. All log patterns stand here.

use serde::Deserialize;

/// Anywhere in a line, these mark an entry that no test may announce.
const FATAL: &[&str] = &[
    "SCRIPT ERROR:",
    "[panic",
    "panicked at",
    "function panicked",
    "Program crashed",
    "leaked at exit",
    "was leaked",
    "were leaked",
    "Leaked instance",
    "in use at exit",
    "in use exist at exit",
    "unclaimed string names at exit",
];
/// These also match with a prefix, as in `USER ERROR:` and `SHADER ERROR:`, or after `printraw`.
const ERROR: &str = "ERROR:";
const WARNING: &str = "WARNING:";
/// Ends an entry's message; a backtrace may follow.
const LOCATION: &str = "at: ";
/// Warnings about a virtual display, which say nothing about the project.
const HARMLESS: &[&str] = &["WARNING: Could not set V-Sync mode"];

/// Keeps the report of an error in a loop readable.
const MAX_ENTRIES: usize = 1000;
const MAX_REPORTED: usize = 20;
const MAX_ENTRY_LINES: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Warning,
    Error,
    #[serde(skip)]
    Fatal,
}

pub fn severity(line: &str) -> Option<Severity> {
    let has_any = |patterns: &[&str]| patterns.iter().any(|pattern| line.contains(pattern));
    if has_any(FATAL) {
        Some(Severity::Fatal)
    } else if has_any(HARMLESS) {
        None
    } else {
        let first = [(ERROR, Severity::Error), (WARNING, Severity::Warning)]
            .into_iter()
            .filter_map(|(pattern, severity)| Some((line.find(pattern)?, severity)))
            .min_by_key(|&(position, _)| position);
        first.map(|(_, severity)| severity)
    }
}

struct Entry {
    severity: Severity,
    message: Vec<String>,
    trace: Vec<String>,
}

impl Entry {
    fn meets(&self, expected: &Expectation) -> bool {
        self.severity == expected.severity && self.message.join("\n").contains(&expected.text)
    }
}

/// Announces exactly one entry.
#[derive(Debug, Deserialize)]
pub struct Expectation {
    pub severity: Severity,
    pub text: String,
}

/// The entries in one stretch of output.
#[derive(Default)]
pub struct Log {
    entries: Vec<Entry>,
    is_in_entry: bool,
    overflowed: bool,
}

impl Log {
    /// Returns whether the line belongs to an entry.
    pub fn read(&mut self, line: &str) -> bool {
        if let Some(severity) = severity(line) {
            self.is_in_entry = self.entries.len() < MAX_ENTRIES;
            if self.is_in_entry {
                self.entries.push(Entry { severity, message: vec![line.to_owned()], trace: Vec::new() });
            } else {
                self.overflowed = true;
            }
            return true;
        }
        let Some(entry) = self.entries.last_mut().filter(|_| self.is_in_entry) else {
            return self.overflowed;
        };
        let is_indented = line.starts_with(char::is_whitespace);
        if entry.message.len() + entry.trace.len() >= MAX_ENTRY_LINES {
            self.is_in_entry = false;
        } else if entry.trace.is_empty() && !line.trim_start().starts_with(LOCATION) {
            entry.message.push(line.to_owned());
        } else if is_indented {
            entry.trace.push(line.to_owned());
        } else {
            self.is_in_entry = false;
        }
        self.is_in_entry
    }

    /// Describes each entry that was not announced and each announcement that was not met.
    pub fn problems(&self, expectations: &[Expectation]) -> Vec<String> {
        let mut claims = vec![None; self.entries.len()];
        let mut problems = Vec::new();
        for (index, expected) in expectations.iter().enumerate() {
            if !self.claim(index, expectations, &mut claims, &mut vec![false; self.entries.len()]) {
                problems.push(format!("expected {:?} did not appear: {}", expected.severity, expected.text));
            }
        }
        let mut unclaimed = self.entries.iter().zip(claims).filter(|(_, claim)| claim.is_none());
        for (entry, _) in unclaimed.by_ref().take(MAX_REPORTED) {
            problems.push(format!("unexpected {}", [&entry.message[..], &entry.trace].concat().join("\n")));
        }
        if self.overflowed || unclaimed.next().is_some() {
            problems.push("further log entries are left out".to_owned());
        }
        problems
    }

    /// Gives an expectation an entry, moving earlier claims aside, since one text may fit several entries.
    fn claim(
        &self,
        claimant: usize,
        expectations: &[Expectation],
        claims: &mut [Option<usize>],
        visited: &mut [bool],
    ) -> bool {
        for (index, entry) in self.entries.iter().enumerate() {
            if visited[index] || !entry.meets(&expectations[claimant]) {
                continue;
            }
            visited[index] = true;
            if claims[index].is_none_or(|holder| self.claim(holder, expectations, claims, visited)) {
                claims[index] = Some(claimant);
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::Severity::{Error, Fatal, Warning};
    use super::*;

    fn problems(output: &str, expected: &[(Severity, &str)]) -> Vec<String> {
        let mut log = Log::default();
        for line in output.lines() {
            log.read(line);
        }
        let expected = expected.iter().map(|&(severity, text)| Expectation { severity, text: text.into() });
        log.problems(&expected.collect::<Vec<_>>())
    }

    #[test]
    fn lines_get_their_severity() {
        for (line, expected) in [
            ("ERROR: Can't open dynamic library", Some(Error)),
            ("USER ERROR: no", Some(Error)),
            ("SHADER ERROR: Unknown identifier", Some(Error)),
            ("WARNING: about an ERROR: in a file", Some(Warning)),
            ("SCRIPT ERROR: Parse Error: Expected expression", Some(Fatal)),
            ("ERROR: [panic src/lib.rs:3]", Some(Fatal)),
            ("thread '<unnamed>' (7) panicked at src/lib.rs:3:5:", Some(Fatal)),
            ("WARNING: ObjectDB instances leaked at exit (run with --verbose for details).", Some(Fatal)),
            ("WARNING: 1 RID of type \"Canvas\" was leaked.", Some(Fatal)),
            ("handle_crash: Program crashed with signal 11", Some(Fatal)),
            ("no error, no warning and no leak", None),
        ] {
            assert_eq!(severity(line), expected, "{line}");
        }
    }

    #[test]
    fn an_entry_is_reported_with_its_trace_and_no_more() {
        let found = problems("before\nERROR: one\ntwo\n   at: f (a.cpp:1)\n   [0] g\nafter\n  indented", &[]);
        assert_eq!(found, ["unexpected ERROR: one\ntwo\n   at: f (a.cpp:1)\n   [0] g"]);
    }

    #[test]
    fn an_announcement_covers_exactly_one_entry_of_its_severity() {
        assert!(problems("ERROR: bad file", &[(Error, "bad")]).is_empty());
        assert_eq!(problems("ERROR: bad\nERROR: bad", &[(Error, "bad")]), ["unexpected ERROR: bad"]);
        assert_eq!(problems("bad", &[(Error, "bad")]), ["expected Error did not appear: bad"]);
        assert_eq!(problems("ERROR: bad", &[(Error, "bad"), (Error, "bad")]).len(), 1);
        assert_eq!(problems("WARNING: bad", &[(Error, "bad")]).len(), 2);
    }

    #[test]
    fn neither_a_panic_nor_a_trace_meets_an_announcement() {
        assert_eq!(problems("ERROR: [panic a.rs:1] bad", &[(Error, "bad")]).len(), 2);
        assert_eq!(problems("ERROR: other\n   at: test_bad (a.gd:1)", &[(Error, "bad")]).len(), 2);
    }

    #[test]
    fn a_vague_announcement_leaves_a_precise_one_its_entry() {
        assert!(problems("ERROR: bad size\nERROR: bad", &[(Error, "bad"), (Error, "bad size")]).is_empty());
    }

    #[test]
    fn a_flood_is_cut_short() {
        assert_eq!(problems(&"ERROR: again\n".repeat(5 * MAX_ENTRIES), &[]).len(), MAX_REPORTED + 1);
    }
}
