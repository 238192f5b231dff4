//! `dissent doctor`.

use std::sync::Arc;

use anyhow::Result;

use super::Context;
use crate::cache::Cache;
use crate::exec::{Cancel, Executor, Workload};
use crate::language::{Toolchains, title};
use crate::report::terminal::{BOLD, GOOD, PLAIN, Page, WARN};
use crate::text;
use crate::workspace::{self, LanguageSettings};

pub fn run(context: &Context) -> Result<()> {
    let mut page = Page::new();
    page.line(BOLD, "Toolchains");
    let here = workspace::locate(&context.start, &[]).unwrap_or_default();
    let languages =
        here.iter().find_map(|location| location.load().ok()).map(|problem| problem.languages);
    let toolchains = Toolchains::default();
    for language in languages
        .unwrap_or_else(|| LanguageSettings::built_in().into_iter().map(Arc::new).collect())
    {
        let tools = [toolchains.compiler(&language), toolchains.interpreter(&language)]
            .into_iter()
            .flatten();
        let found = tools
            .map(|tool| tool.map(|tool| tool.command[0].display().to_string()))
            .collect::<Result<Vec<_>, _>>();
        let (style, state) = found.map_or_else(
            |mend| (WARN, format!("missing: {mend}")),
            |paths| (GOOD, paths.join(", ")),
        );
        page.spans([(PLAIN, format!("  {:<13}", title(&language))), (style, state)]);
    }

    page.gap();
    page.line(BOLD, "Containment");
    let found = Executor::new(Workload::Programs, true, Cancel::new()).containment()?;
    let means = [
        (
            "it cannot read answers, or write outside its scratch folder",
            "needs Landlock (Linux 5.13)",
        ),
        ("it cannot reach any address", "needs seccomp or namespaces (Linux)"),
        ("it cannot signal outside its own run", "needs seccomp or namespaces (Linux)"),
        ("none outlives its run", "one that leaves its process group survives"),
    ];
    for ((what, holds), (how, lack)) in found.protections().into_iter().zip(means) {
        let state = if holds {
            (GOOD, format!("in force; {how}"))
        } else {
            (WARN, format!("NOT in force; {lack}"))
        };
        page.spans([(PLAIN, format!("  {what:<13}")), state]);
    }
    let forking = if found.namespaces {
        "in use"
    } else {
        "not available; runaway forking is stopped by polling"
    };
    page.line(PLAIN, format!("  {:<13}{forking}", "namespaces"));

    page.gap();
    page.line(BOLD, "Cache");
    page.line(PLAIN, format!("  {}", text::shown(&Cache::open()?.root)));
    context.console.print(&page.finish());
    Ok(())
}
