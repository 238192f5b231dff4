//! `dissent listen`.

use anyhow::Result;
use clap::Args;

use super::Context;
use crate::import::{Listener, Received};
use crate::judge::Observer;
use crate::report::words::counted;

/// Receive problems from the Competitive Companion browser extension
#[derive(Args)]
#[command(
    after_help = "Example:\n  dissent listen    Then press the extension's button on a problem page"
)]
pub struct Listen {
    /// The loopback port; the extension sends to 27121, 10043 and 10045, among others
    #[arg(long, default_value = "27121")]
    port: u16,
}

impl Listen {
    pub fn run(&self, context: &Context) -> Result<()> {
        let (listener, console) = (Listener::bind(self.port)?, &context.console);
        console.notice(&format!("listening on 127.0.0.1:{}; Ctrl-C stops", listener.port()));
        loop {
            match listener.receive(&context.start) {
                Ok(Received::Problem { name, cases, existed, interactive }) => {
                    let (verb, new) = if existed { ("Updated", "new ") } else { ("Created", "") };
                    console.print(&format!(
                        "{verb} {name} with {}\n",
                        counted(cases, &format!("{new}case"))
                    ));
                    if interactive {
                        console.notice(&format!(
                            "{name} is interactive; set `interactor` in its problem.toml"
                        ));
                    }
                }
                Ok(Received::Refused(reason)) => {
                    console.error(&format!("refused a request: {reason}"))
                }
                Err(error) => console.error(&format!("{error:#}")),
            }
        }
    }
}
