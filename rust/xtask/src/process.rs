//! Runs other programs.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// Bounds the memory taken by a program that floods its output.
const QUEUED_LINES: usize = 4096;

/// When a running program is killed.
pub struct Deadline(Option<Instant>);

impl Deadline {
    pub const NEVER: Self = Self(None);

    pub fn after(time: Duration) -> Self {
        Self(Instant::now().checked_add(time))
    }

    pub fn shorten_to(&mut self, time: Duration) {
        self.0 = self.0.into_iter().chain(Self::after(time).0).min();
    }

    fn has_passed(&self) -> bool {
        self.0.is_some_and(|instant| Instant::now() >= instant)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
}

impl Ending {
    pub fn problem(self, program: &str) -> Option<String> {
        match self {
            Self::Exited(status) if status.success() => None,
            Self::Exited(status) => Some(format!("{program} ended with {status}")),
            Self::TimedOut => Some(format!("{program} timed out and was killed")),
        }
    }
}

/// Runs to the end with all output on stderr, which leaves stdout to our own results.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.stdout(io::stderr()).status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{} ended with {status}", command.get_program().display());
    Ok(())
}

/// Runs to the end and returns stdout.
pub fn capture(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| cannot_start(command))?;
    ensure!(output.status.success(), "{} ended with {}", command.get_program().display(), output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Hands each line of stdout and stderr, without colors, to `on_line`, which may move the deadline.
pub fn stream(
    mut command: Command,
    mut deadline: Deadline,
    mut on_line: impl FnMut(&str, &mut Deadline),
) -> Result<Ending> {
    // One pipe for both keeps the lines in the order in which they were written.
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn().with_context(|| cannot_start(&command))?;
    // The command holds write ends, which would keep the pipe open.
    drop(command);

    let (sender, lines) = mpsc::sync_channel(QUEUED_LINES);
    thread::spawn(move || {
        BufReader::new(reader).split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    while !deadline.has_passed() {
        match lines.recv_timeout(POLL_INTERVAL) {
            Ok(bytes) => {
                let line = anstream::adapter::strip_str(&String::from_utf8_lossy(&bytes)).to_string();
                on_line(line.trim_end(), &mut deadline);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => match child.try_wait()? {
                Some(status) => return Ok(Ending::Exited(status)),
                None => thread::sleep(POLL_INTERVAL),
            },
        }
    }
    kill(child)
}

fn kill(mut child: Child) -> Result<Ending> {
    child.kill()?;
    child.wait()?;
    Ok(Ending::TimedOut)
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str, deadline: Deadline) -> (Vec<String>, Ending) {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        let mut lines = Vec::new();
        let ending = stream(command, deadline, |line, _| lines.push(line.to_owned())).unwrap();
        (lines, ending)
    }

    #[test]
    fn stdout_and_stderr_arrive_in_order_without_colors() {
        let script = r"echo 1; echo 2 >&2; printf '\033[1;31m3\033[0m\r\n'; printf 4 >&2; exit 3";
        let (lines, ending) = shell(script, Deadline::NEVER);
        assert_eq!(lines, ["1", "2", "3", "4"]);
        assert_eq!(ending.problem("sh").unwrap(), "sh ended with exit status: 3");
    }

    #[test]
    fn a_program_that_hangs_is_killed_whether_silent_or_not() {
        for script in ["exec sleep 60", "exec sleep 60 >&- 2>&-", "while :; do echo again; done"] {
            assert_eq!(shell(script, Deadline::after(Duration::from_millis(100))).1, Ending::TimedOut);
        }
    }
}
