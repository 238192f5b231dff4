//! `problem.toml` and `dissent.toml`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use globset::{Glob, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use toml::Spanned;

use super::contest::ContestTask;
use super::foreign::ForeignSettings;
use super::settings_file::SettingsFile;
use super::{GeneratorScript, Helper, HelperStyle, LanguageSettings, Limits, Problem, Role};
use super::{MEBIBYTES, SECONDS, files, language_settings, source};
use crate::compare::{Comparison, Layout, Order};
use crate::diagnostic::{Diagnostic, nearest};
use crate::spec::{Call, Condition, Spec, Type};
use crate::text;

pub const DEFAULT_LIMITS: Limits = Limits { time: 2.0, memory_mib: 256, output_mib: 64 };
/// Roomy, as a tool's failure stops the whole command.
pub const TOOL_LIMITS: Limits = Limits { time: 10.0, memory_mib: 2048, output_mib: 1024 };
/// For a function that returns `double`, whose last digits differ from language to language.
const DOUBLE_TOLERANCE: f64 = 1e-6;

type Setting<T> = Option<Spanned<T>>;

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
struct WorkspaceKeys {
    languages: language_settings::Tables,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
struct ProblemKeys {
    time_limit: Setting<f64>,
    memory_limit: Setting<i64>,
    output_limit: Setting<i64>,
    compare: Setting<CompareSetting>,
    order: Setting<Order>,
    ignore_case: Setting<bool>,
    ignore: Vec<Spanned<String>>,
    float_tolerance: Setting<f64>,
    small: Setting<String>,
    checker: Setting<String>,
    checker_style: Setting<HelperStyle>,
    interactor: Setting<String>,
    interactor_style: Setting<HelperStyle>,
    validator: Setting<String>,
    validator_style: Setting<HelperStyle>,
    generator: Setting<String>,
    generator_script: Setting<String>,
    input_file: Setting<String>,
    output_file: Setting<String>,
    variants: BTreeMap<Spanned<String>, VariantKeys>,
    languages: language_settings::Tables,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VariantKeys {
    small: Setting<String>,
    time_limit: Setting<f64>,
    memory_limit: Setting<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum CompareSetting {
    Tokens,
    Lines,
    Exact,
}

pub struct Settings {
    file: SettingsFile,
    keys: ProblemKeys,
    pub languages: Vec<Arc<LanguageSettings>>,
}

impl Settings {
    /// Reads the `dissent.toml` of each of `shared_dirs`, then the file `name` of `dir`.
    pub fn read(shared_dirs: &[&Path], dir: &Path, name: &str) -> Result<Self> {
        let mut languages = LanguageSettings::built_in();
        for shared_dir in shared_dirs {
            let file = SettingsFile::read(shared_dir, "dissent.toml")?;
            let keys: WorkspaceKeys = file.parse()?;
            language_settings::apply(&file, &keys.languages, &mut languages)?;
        }
        let file = SettingsFile::read(dir, name)?;
        let keys: ProblemKeys = file.parse()?;
        language_settings::apply(&file, &keys.languages, &mut languages)?;
        Ok(Self { file, keys, languages: languages.into_iter().map(Arc::new).collect() })
    }

    /// `base`, with the limits that are set in place of its own.
    pub fn limits(&self, base: Limits) -> Result<Limits> {
        let output_mib = self.mebibytes(&self.keys.output_limit)?.unwrap_or(base.output_mib);
        self.limits_of(
            &self.keys.time_limit,
            &self.keys.memory_limit,
            Limits { output_mib, ..base },
        )
    }

    fn limits_of(
        &self,
        time: &Setting<f64>,
        memory: &Setting<i64>,
        base: Limits,
    ) -> Result<Limits> {
        Ok(Limits {
            time: self.number(time, SECONDS, "CPU seconds")?.unwrap_or(base.time),
            memory_mib: self.mebibytes(memory)?.unwrap_or(base.memory_mib),
            ..base
        })
    }

    fn mebibytes(&self, setting: &Setting<i64>) -> Result<Option<u64>> {
        Ok(self.number(setting, MEBIBYTES, "MiB")?.map(i64::unsigned_abs))
    }

    fn number<T: Copy + PartialOrd + Display>(
        &self,
        setting: &Setting<T>,
        range: RangeInclusive<T>,
        unit: &str,
    ) -> Result<Option<T>> {
        let Some(value) = setting else { return Ok(None) };
        if !range.contains(value.get_ref()) {
            let hint = format!("give {unit} from {} to {}", range.start(), range.end());
            return Err(self.file.error(value.span(), "this value is out of range", hint).into());
        }
        Ok(Some(*value.get_ref()))
    }

    pub fn sets_time_limit(&self) -> bool {
        self.keys.time_limit.is_some()
    }

    pub fn ignored(&self) -> Result<GlobSet> {
        let mut set = GlobSetBuilder::new();
        for pattern in &self.keys.ignore {
            set.add(Glob::new(pattern.get_ref().trim_end_matches('/')).map_err(|error| {
                let hint = "a glob looks like \"gen*.py\" or \"old/**\"";
                self.file.error(pattern.span(), format!("bad glob: {}", error.kind()), hint)
            })?);
        }
        Ok(set.build()?)
    }

    /// Sets how outputs are judged and where programs read and write.
    pub fn apply_judging(&self, problem: &mut Problem, foreign: ForeignSettings) -> Result<()> {
        let keys = &self.keys;
        let mut comparison = self.comparison(problem.spec.as_ref())?;
        if keys.float_tolerance.is_none() && comparison.layout != Layout::Exact {
            foreign.set_tolerances(&mut comparison);
        }
        Arc::make_mut(&mut problem.rules).comparison = comparison;
        problem.cases.iter_mut().for_each(|case| case.rules = Arc::clone(&problem.rules));
        problem.checker = self.helper("checker", &keys.checker, &keys.checker_style)?;
        problem.interactor = self.helper("interactor", &keys.interactor, &keys.interactor_style)?;
        let is_icpc = problem.interactor.as_ref().is_some_and(|it| it.style == HelperStyle::Icpc);
        if let Some(checker) = keys.checker.as_ref().filter(|_| is_icpc) {
            problem.checker = None;
            problem.notices.push(format!(
                "{}:{}: this checker is not in use, as an ICPC interactor gives the verdict itself",
                self.file.origin,
                self.file.line(checker.span())
            ));
        }
        problem.input_file = self.file_name(&keys.input_file)?;
        problem.output_file = self.file_name(&keys.output_file)?;
        if let (Some(file), Some(_)) =
            (keys.input_file.as_ref().or(keys.output_file.as_ref()), &keys.interactor)
        {
            let message = "an interactive problem cannot use named files";
            return Err(self.file.error(file.span(), message, "remove one of the two").into());
        }
        Ok(())
    }

    /// A package says for itself how it is judged.
    pub fn refuse_judging(&self, package: &str) -> Result<(), Diagnostic> {
        let keys = &self.keys;
        let files = [&keys.checker, &keys.interactor, &keys.input_file, &keys.output_file];
        let span = (files.into_iter().flatten().map(Spanned::span))
            .chain(keys.compare.iter().map(Spanned::span))
            .chain(keys.order.iter().map(Spanned::span))
            .chain(keys.ignore_case.iter().map(Spanned::span))
            .chain(keys.float_tolerance.iter().map(Spanned::span))
            .next();
        let hint = "remove it: the package's own files decide";
        span.map_or(Ok(()), |span| {
            Err(self.file.error(span, format!("{package} cannot set this"), hint))
        })
    }

    fn comparison(&self, spec: Option<&Spec>) -> Result<Comparison> {
        let call = spec.and_then(Spec::call);
        let layout = match self.keys.compare.as_ref().map(Spanned::get_ref) {
            None if call.is_some_and(Call::is_structured) => Layout::Structure,
            None | Some(CompareSetting::Tokens) => Layout::Tokens,
            Some(CompareSetting::Lines) => Layout::Lines,
            Some(CompareSetting::Exact) => Layout::Exact,
        };
        if let (Layout::Exact, Some(tolerance)) = (layout, &self.keys.float_tolerance) {
            let message = "compare = \"exact\" leaves no room for a tolerance";
            return Err(self.file.error(tolerance.span(), message, "remove one of the two").into());
        }
        let is_double = layout != Layout::Exact && call.is_some_and(Call::outputs_doubles);
        let tolerance = (self.number(&self.keys.float_tolerance, 0.0..=1.0, "a tolerance")?)
            .or(is_double.then_some(DOUBLE_TOLERANCE));
        let trees = call.and_then(Call::result).filter(|it| *it.leaf() == Type::Binary);
        Ok(Comparison {
            layout,
            order: self.order(layout, call.is_some())?,
            has_operations: call.is_some_and(|call| !call.operations().is_empty()),
            tree_depth: trees.map(Type::depth),
            ignore_case: self.keys.ignore_case.as_ref().is_some_and(|it| *it.get_ref()),
            absolute_tolerance: tolerance,
            relative_tolerance: tolerance,
            integers_as_floats: false,
        })
    }

    fn order(&self, layout: Layout, is_call: bool) -> Result<Order, Diagnostic> {
        let Some(order) = &self.keys.order else { return Ok(Order::Fixed) };
        let (message, hint) = match layout {
            _ if *order.get_ref() == Order::Fixed => return Ok(Order::Fixed),
            Layout::Exact => ("compare = \"exact\" fixes the order", "remove one of the two"),
            Layout::Tokens | Layout::Lines if is_call => (
                "the order of a function's result is free only in a list, compared by structure",
                "remove `order` or `compare`, or state the result as in `call f(a) -> int[]`",
            ),
            _ => return Ok(*order.get_ref()),
        };
        Err(self.file.error(order.span(), message, hint))
    }

    pub fn add_validator(&self, problem: &mut Problem) -> Result<()> {
        let keys = &self.keys;
        if let Some(validator) = self.helper("validator", &keys.validator, &keys.validator_style)? {
            problem.add_validator(validator);
        }
        Ok(())
    }

    pub fn generators(&self) -> Result<Option<GeneratorScript>> {
        let (mut script, dir) = (GeneratorScript::default(), &self.file.dir);
        if let Some(line) = &self.keys.generator {
            script.add_line(line.get_ref(), dir, &self.languages).map_err(|reason| {
                let hint = "give a source file and its arguments, as in \"gen.py 10 {seed}\"";
                self.file.error(line.span(), format!("cannot use this generator: {reason}"), hint)
            })?;
        }
        if let Some(name) = &self.keys.generator_script {
            script.add_file(&dir.join(name.get_ref()), &self.languages)?;
        }
        Ok((!script.lines.is_empty()).then_some(script))
    }

    fn helper(
        &self,
        key: &str,
        name: &Setting<String>,
        style: &Setting<HelperStyle>,
    ) -> Result<Option<Helper>, Diagnostic> {
        let Some(name) = name else {
            let (message, hint) = (format!("no {key} is set"), format!("add {key} = \"FILE\""));
            return style
                .as_ref()
                .map_or(Ok(None), |it| Err(self.file.error(it.span(), message, hint)));
        };
        let path = self.file.dir.join(name.get_ref());
        let source = source::named(&path, &self.languages).map_err(|reason| {
            let hint = format!("name a source file, relative to {}", text::shown(&self.file.dir));
            self.file.error(name.span(), format!("cannot use this {key}: {reason}"), hint)
        })?;
        let style = style.as_ref().map_or(HelperStyle::Testlib, |it| *it.get_ref());
        Ok(Some(Helper { source, style }))
    }

    fn file_name(&self, setting: &Setting<String>) -> Result<Option<String>, Diagnostic> {
        let Some(name) = setting else { return Ok(None) };
        if !is_plain_file_name(name.get_ref()) {
            let hint = "give a name with no folder, such as \"a.in\"";
            return Err(self.file.error(name.span(), "this is not a plain file name", hint));
        }
        Ok(Some(name.get_ref().clone()))
    }

    /// Gives `small` and the `[variants]` tables to the variants that they are meant for.
    pub fn apply_to_variants(
        &self,
        problem: &mut Problem,
        task: Option<&ContestTask>,
    ) -> Result<()> {
        let spec = problem.spec.as_ref();
        let small = self.condition(&self.keys.small, spec)?;
        for variant in problem.variants.iter_mut().filter(|it| it.role == Role::BruteForce) {
            variant.small.clone_from(&small);
        }
        for (name, keys) in &self.keys.variants {
            let Some(at) = problem.variants.iter().position(|it| it.name == *name.get_ref()) else {
                if task.is_some() && problem.solutions_dir.join(name.get_ref()).exists() {
                    continue;
                }
                return Err(self.no_such_variant(name, problem).into());
            };
            let variant = &mut problem.variants[at];
            variant.limits =
                self.limits_of(&keys.time_limit, &keys.memory_limit, variant.limits)?;
            if let Some(small) = self.condition(&keys.small, spec)? {
                variant.small = Some(small);
            }
        }
        Ok(())
    }

    fn no_such_variant(&self, name: &Spanned<String>, problem: &Problem) -> Diagnostic {
        let word = name.get_ref();
        let names: Vec<&str> = problem.variants.iter().map(|variant| &*variant.name).collect();
        let containing = names.iter().copied().find(|name| name.contains(word));
        let hint = match containing.or_else(|| nearest(word, names.iter().copied())) {
            Some(meant) => format!("did you mean [variants.\"{meant}\"]?"),
            None if names.is_empty() => "remove this table".to_owned(),
            None => format!("the variants are {}", files::listed(&names)),
        };
        let dir = text::shown(&problem.solutions_dir);
        self.file.error(name.span(), format!("there is no such variant in {dir}"), hint)
    }

    fn condition(&self, small: &Setting<String>, spec: Option<&Spec>) -> Result<Option<Condition>> {
        let Some(small) = small else { return Ok(None) };
        let Some(spec) = spec else {
            let hint = "describe the input in an input.spec beside this file, or remove `small`";
            return Err(self.file.error(small.span(), "`small` needs an input.spec", hint).into());
        };
        let place = format!("{}:{}", self.file.origin, self.file.line(small.span()));
        let condition = spec.condition(small.get_ref(), "small");
        condition.map(Some).with_context(|| format!("{place}: cannot use this `small`"))
    }
}

/// Whether `name` can only mean a file directly in a program's working folder.
pub fn is_plain_file_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..")
        && name.len() <= 255
        && !name.contains(|c: char| matches!(c, '/' | '\\') || c.is_control())
}
