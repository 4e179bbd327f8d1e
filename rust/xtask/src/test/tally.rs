//! Counts and prints the outcomes of tests.

use std::fmt::{self, Display, Formatter};

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Passed,
    Skipped(String),
    Failed(Vec<String>),
}

#[derive(Debug)]
pub struct Outcome {
    pub name: String,
    pub verdict: Verdict,
    /// What the test printed.
    pub output: Vec<String>,
}

impl Outcome {
    pub fn failure(name: &str, problem: String) -> Self {
        Self { name: name.to_owned(), verdict: Verdict::Failed(vec![problem]), output: Vec::new() }
    }
}

impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut details: Vec<_> = self.output.iter().collect();
        match &self.verdict {
            Verdict::Passed => write!(f, "ok      {}", self.name)?,
            Verdict::Skipped(reason) => write!(f, "skipped {}: {reason}", self.name)?,
            Verdict::Failed(problems) => {
                write!(f, "FAILED  {}", self.name)?;
                details.extend(problems);
            }
        }
        details.iter().flat_map(|text| text.lines()).try_for_each(|line| write!(f, "\n          {line}"))
    }
}

#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    pub skipped: usize,
    pub failures: Vec<String>,
}

impl Tally {
    pub fn record(&mut self, outcome: Outcome) {
        println!("{outcome}");
        match outcome.verdict {
            Verdict::Passed => self.passed += 1,
            Verdict::Skipped(_) => self.skipped += 1,
            Verdict::Failed(_) => self.failures.push(outcome.name),
        }
    }

    pub fn add(&mut self, other: Self) {
        self.passed += other.passed;
        self.skipped += other.skipped;
        self.failures.extend(other.failures);
    }

    /// An empty run is a failure, and so is one that skipped everything.
    pub fn require_tests(&mut self, name: &str) {
        if self.passed == 0 && self.failures.is_empty() {
            self.record(Outcome::failure(name, "no test ran".to_owned()));
        }
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.failures.iter().try_for_each(|name| writeln!(f, "failed: {name}"))?;
        if self.skipped > 0 {
            writeln!(f, "{} skipped", self.skipped)?;
        }
        write!(f, "{} passed, {} failed", self.passed, self.failures.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_without_a_test_fails() {
        let summary = |mut tally: Tally| {
            tally.require_tests("all");
            tally.to_string()
        };
        assert_eq!(summary(Tally { passed: 1, ..Tally::default() }), "1 passed, 0 failed");
        assert_eq!(
            summary(Tally { skipped: 2, ..Tally::default() }),
            "failed: all\n2 skipped\n0 passed, 1 failed"
        );
    }
}
