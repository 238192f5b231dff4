//! Giving up work in progress, on Ctrl-C or because it has gone stale.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

pub const INTERRUPTED_EXIT: u8 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static TOKENS: AtomicUsize = AtomicUsize::new(0);

/// The error with which cancelled work ends.
#[derive(Debug)]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Cancelled {}

/// While one exists, an interrupt leaves its owner time to clean up and report.
#[derive(Clone)]
pub struct Cancel(Arc<Token>);

struct Token(AtomicBool);

impl Cancel {
    pub fn new() -> Self {
        TOKENS.fetch_add(1, Ordering::SeqCst);
        Self(Arc::new(Token(AtomicBool::new(false))))
    }

    pub fn set(&self) {
        self.0.0.store(true, Ordering::Relaxed);
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if interrupted() || self.0.0.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        TOKENS.fetch_sub(1, Ordering::SeqCst);
    }
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Makes an interrupt cancel all work and end the process with [`INTERRUPTED_EXIT`].
pub fn catch_interrupts() -> std::io::Result<()> {
    const GRACE: Duration = Duration::from_secs(3);
    // `nohup` asks for a long search to outlive its terminal.
    let hang_up = (!crate::sys::is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    std::thread::spawn(move || {
        signals.forever().next();
        INTERRUPTED.store(true, Ordering::SeqCst);
        let start = Instant::now();
        while TOKENS.load(Ordering::SeqCst) > 0 && start.elapsed() < GRACE {
            std::thread::sleep(Duration::from_millis(10));
        }
        // Wardens that are still there see the harness go, and clean up by themselves.
        std::process::exit(INTERRUPTED_EXIT.into());
    });
    Ok(())
}
