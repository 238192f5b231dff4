//! `dissent merge`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::Context;
use super::flags::Output;
use super::publish::Publisher;
use crate::judge::Status;
use crate::report::{Report, json};
use crate::search::{SearchReport, merge};
use crate::text;

/// Join the JSON reports of all shards of a search
#[derive(Args)]
#[command(after_help = "\
Example:
  dissent exhaust grid --max-size 20 --shard 1/2 --format json > 1.json
  dissent exhaust grid --max-size 20 --shard 2/2 --format json > 2.json
  dissent merge 1.json 2.json")]
pub struct Merge {
    /// One report for each shard
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Exit with 2 on a missing toolchain or an unchecked input
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: Output,
}

impl Merge {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let mut problems: Vec<Vec<(String, SearchReport)>> = Vec::new();
        for path in &self.files {
            let file = text::shown(path);
            let reports = json::read_searches(&text::read(path)?, &file)?;
            ensure!(!reports.is_empty(), "{file} reports on no problem; run its shard again");
            for report in reports {
                if let (None, Some(error)) = (&report.shard, &report.error) {
                    bail!("{file} is from a search that could not start: {error}");
                }
                match problems.iter_mut().find(|shards| shards[0].1.name == report.name) {
                    Some(shards) => shards.push((file.clone(), report)),
                    None => problems.push(vec![(file.clone(), report)]),
                }
            }
        }
        let merged = problems
            .into_iter()
            .map(|shards| merge(shards, self.strict))
            .collect::<Result<Vec<_>>>()?;
        let mut publisher = Publisher::new(context, &self.output, context.invocation.clone());
        merged.into_iter().for_each(|report| publisher.show(Report::Search(report.into())));
        publisher.finish()
    }
}
