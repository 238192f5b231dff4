//! The JSON of `exhaust`, `stress`, `shrink` and `merge`.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::judge::{Blame, Group};
use crate::language::LaneKind;
use crate::search::{
    End, Finding, Flakiness, Method, Outputs, Scope, SearchReport, SearchedVariant, StageReport,
};
use crate::verdict::Verdict;
use crate::workspace::Role;

#[derive(Serialize, Deserialize)]
pub struct SearchJson {
    name: String,
    method: Method,
    checked: u64,
    unchecked: u64,
    complete: bool,
    scope: ScopeJson,
    variants: Vec<SearchedJson>,
    findings: Vec<FindingJson>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stages: Vec<StageReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shard: Option<serde_json::Value>,
}

#[derive(Serialize, Deserialize)]
struct ScopeJson {
    max_size: Option<u64>,
    cuts: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    whole_space: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unchecked_from: Option<u64>,
    #[serde(default, rename = "where", skip_serializing_if = "Option::is_none")]
    filter: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    refused: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    promise: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    distinct: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unread: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unfinished: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct SearchedJson {
    variant: String,
    role: Role,
    lane: Option<LaneKind>,
    failures: u64,
    #[serde(default)]
    compared: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    max_size: Option<u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    reference_only: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    skipped: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    compile_error: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct FindingJson {
    variant: Option<String>,
    verdict: Verdict,
    size: Option<u64>,
    input: String,
    expected: Option<String>,
    actual: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    groups: Vec<Group>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    literal: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    flaky: Option<FlakyJson>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier_calls: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    found_by: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    saved_as: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct FlakyJson {
    failed: u64,
    runs: u64,
}

impl SearchJson {
    pub fn of(report: &SearchReport) -> Self {
        let scope = report.scope.clone();
        let variants = report.variants.iter().cloned().map(|it| SearchedJson {
            variant: it.variant,
            role: it.role,
            lane: it.lane,
            failures: it.failures,
            compared: it.compared,
            max_size: it.max_size,
            reference_only: it.reference_only,
            skipped: it.skipped,
            compile_error: it.compile_error,
        });
        Self {
            name: report.name.clone(),
            method: report.method,
            checked: report.checked,
            unchecked: report.unchecked,
            complete: report.is_complete(),
            scope: ScopeJson {
                max_size: scope.max_size,
                cuts: scope.cuts,
                whole_space: scope.whole_space,
                unchecked_from: scope.unchecked_from,
                filter: scope.filter,
                seed: scope.seed,
                refused: Some(scope.refused).filter(|refused| *refused > 0),
                promise: scope.promise,
                distinct: scope.distinct,
                unread: scope.unread,
                unfinished: scope.unfinished,
            },
            variants: variants.collect(),
            findings: report.findings.iter().map(FindingJson::of).collect(),
            stages: report.stages.clone(),
            error: report.error.clone(),
            shard: report.shard.as_ref().map(|(_, record)| record.clone()),
        }
    }

    /// As much of the report as JSON holds.
    pub fn report(self) -> Result<SearchReport> {
        let findings = self.findings.into_iter().map(|it| it.finding(&self.variants));
        let findings = findings.collect::<Result<_>>()?;
        let variants = self.variants.into_iter().map(|it| SearchedVariant {
            variant: it.variant,
            role: it.role,
            lane: it.lane,
            failures: it.failures,
            reference_only: it.reference_only,
            skipped: it.skipped,
            compile_error: it.compile_error,
            compared: it.compared,
            max_size: it.max_size,
            has_given_up: false,
        });
        let shard =
            self.shard.map(|record| serde_json::from_value(record.clone()).map(|it| (it, record)));
        let ScopeJson {
            max_size,
            cuts,
            whole_space,
            unchecked_from,
            filter,
            seed,
            unread,
            unfinished,
            refused,
            promise,
            ..
        } = self.scope;
        let outputs = Outputs::Varied;
        Ok(SearchReport {
            name: self.name,
            method: self.method,
            checked: self.checked,
            unchecked: self.unchecked,
            scope: Scope {
                max_size,
                cuts,
                whole_space,
                unchecked_from,
                filter,
                seed,
                unread,
                unfinished,
                outputs,
                refused: refused.unwrap_or(0),
                promise,
                ..Scope::default()
            },
            variants: variants.collect(),
            findings,
            end: if self.complete { End::Finished } else { End::OutOfTime },
            stages: self.stages,
            error: self.error,
            shard: shard.transpose()?,
            ..SearchReport::default()
        })
    }
}

impl FindingJson {
    fn of(finding: &Finding) -> Self {
        let text = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).into_owned();
        Self {
            variant: finding.variant.clone(),
            verdict: finding.verdict,
            size: finding.size,
            input: text(&finding.input),
            expected: finding.expected.as_ref().map(text),
            actual: finding.actual.as_ref().map(text),
            groups: finding.disputed_groups().to_vec(),
            reason: finding.failure.reason.clone(),
            literal: finding.literal.clone(),
            flaky: finding.flakiness.map(|it| FlakyJson { failed: it.failed, runs: it.runs }),
            earlier_calls: finding.earlier_calls.clone(),
            found_by: finding.found_by.clone(),
            saved_as: finding.saved_as.clone(),
        }
    }

    fn finding(self, variants: &[SearchedJson]) -> Result<Finding> {
        let place = |name: &String| {
            variants.iter().position(|it| it.variant == *name).context("a finding is of no variant")
        };
        let blame =
            self.variant.as_ref().map(place).transpose()?.map_or(Blame::Dispute, Blame::Variant);
        let mut finding = Finding::new(blame, self.variant, self.verdict, self.input.into());
        (finding.expected, finding.actual) =
            (self.expected.map(Vec::from), self.actual.map(Vec::from));
        (finding.size, finding.literal, finding.groups) = (self.size, self.literal, self.groups);
        (finding.failure.reason, finding.saved_as) = (self.reason, self.saved_as);
        (finding.earlier_calls, finding.found_by) = (self.earlier_calls, self.found_by);
        finding.flakiness = self.flaky.map(|it| Flakiness { failed: it.failed, runs: it.runs });
        Ok(finding)
    }
}
