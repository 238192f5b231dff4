//! Progress, notices and errors, on standard error.

use std::collections::HashSet;
use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anstyle::Style;
use indicatif::{FormattedDuration, ProgressBar, ProgressStyle};

use super::terminal::{BAD, WARN};
use super::words::number;
use crate::judge::{Observer, Progress};
use crate::text;

/// Work that ends sooner shows no progress at all.
const QUIET_START: Duration = Duration::from_millis(300);
const REDRAW: Duration = Duration::from_millis(100);
/// Between lines of progress where standard error is a log.
const LOG_INTERVAL: Duration = Duration::from_secs(5);

pub struct Console {
    is_terminal: bool,
    state: Mutex<State>,
}

struct State {
    bar: Option<ProgressBar>,
    next_progress: Instant,
    said: HashSet<String>,
}

impl Console {
    pub fn new() -> Self {
        let is_terminal = std::io::stderr().is_terminal();
        let next_progress = Instant::now() + if is_terminal { QUIET_START } else { LOG_INTERVAL };
        Self {
            is_terminal,
            state: Mutex::new(State { bar: None, next_progress, said: HashSet::new() }),
        }
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().expect("no panic holds this lock")
    }

    /// Takes the progress line away, so that something else can be printed.
    pub fn clear(&self) {
        if let Some(bar) = self.state().bar.take() {
            bar.finish_and_clear();
        }
    }

    pub fn error(&self, message: &str) {
        self.say(BAD, "error", message);
    }

    fn say(&self, style: Style, label: &str, message: &str) {
        self.clear();
        let _ = writeln!(
            anstream::stderr(),
            "{style}{label}:{style:#} {}",
            text::printable(message.trim_end().as_bytes())
        );
    }

    /// Prints part of the report. A reader that has gone away is no error.
    pub fn print(&self, report: &str) {
        self.clear();
        let mut stdout = anstream::stdout();
        let _ = stdout.write_all(report.as_bytes()).and_then(|()| stdout.flush());
    }
}

impl Observer for Console {
    fn notice(&self, message: &str) {
        if self.state().said.insert(message.to_owned()) {
            self.say(WARN, "note", message);
        }
    }

    fn progress(&self, progress: Progress) {
        let (mut state, now) = (self.state(), Instant::now());
        // The last update before a long step must not be the one that is dropped.
        let is_new =
            state.bar.as_ref().is_some_and(|bar| !bar.message().starts_with(progress.activity));
        if now < state.next_progress && !is_new {
            return;
        }
        state.next_progress = now + if self.is_terminal { REDRAW } else { LOG_INTERVAL };
        let mut line =
            format!("{}: {}", text::printable(progress.activity.as_bytes()), number(progress.done));
        line +=
            &progress.total.map_or(" done".to_owned(), |total| format!(" of {}", number(total)));
        line += &progress
            .time_left
            .map_or(String::new(), |left| format!(", {} left", FormattedDuration(left)));
        if !self.is_terminal {
            let _ = writeln!(std::io::stderr(), "{line}");
            return;
        }
        let bar = state.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} {wide_msg}")
                .expect("the template is valid");
            let bar = ProgressBar::new_spinner().with_style(style);
            bar.enable_steady_tick(REDRAW);
            bar
        });
        bar.set_message(line);
    }
}
