//! Writes an outline as the lines of an `input.spec`.

mod expressions;

use expressions::free_index;

use super::alphabet;
use super::bounds::Arrangement;
use super::formula::Formula::{self, Apply, Number};
use super::outline::{EdgeList, Holds, InputLine, Outline, Passing};

struct SpecWriter {
    outline: Outline,
    arranged: Arrangement,
    /// What has a guessed range or class.
    guessed: Vec<String>,
}

/// The spec, and the names of what it had to guess at.
pub fn spec(outline: &Outline) -> (String, Vec<String>) {
    let outline = &outline.clone().with_parents_as_edges().with_rows_as_kinds();
    let mut writer =
        SpecWriter { arranged: outline.arranged(), outline: outline.clone(), guessed: Vec::new() };
    writer.name_lengths();
    let mut lines = Vec::new();
    if let Some(tests) = outline.tests {
        let total = |(sum, limit): &(Formula, Formula)| {
            format!(" total {} <= {}", writer.indexed(&outline.expanded(sum)), writer.bare(limit))
        };
        let totals: String = outline.totals.iter().map(total).collect();
        lines.push(format!("tests {}{totals}", writer.range(tests)));
    }
    for line in writer.arranged.lines.clone() {
        lines.push(writer.line(&line));
    }
    let call = writer.call();
    let mut conditions: Vec<_> = writer
        .arranged
        .conditions
        .iter()
        .map(|it| format!("where {}", writer.condition(it)))
        .collect();
    let mut seen = std::collections::HashSet::new();
    conditions.retain(|it| seen.insert(it.clone()));
    let (before, after) =
        if outline.methods.is_empty() { (conditions, call) } else { (call, conditions) };
    let [low, high] = outline.result_bounds.clone().map(|it| it.map(|it| writer.bare(&it)));
    let promise = [low, Some("result".to_owned()), high].into_iter().flatten().collect::<Vec<_>>();
    let promises =
        Vec::from_iter((promise.len() > 1).then(|| format!("where {}", promise.join(" <= "))));
    ([lines, before, after, promises].concat().join("\n") + "\n", writer.guessed)
}

impl SpecWriter {
    fn name_lengths(&mut self) {
        let outline = &mut self.outline;
        for length in outline.ids() {
            let is_free = |it: usize| outline[it].same.is_none() && !outline[it].is_unprinted;
            let Some((owner, axis)) = outline[length]
                .length_of
                .filter(|_| is_free(length) && outline[length].name.is_empty())
            else {
                continue;
            };
            let is_grid = outline[owner].axes.get(1).is_some_and(|width| is_free(*width));
            let usual = if is_grid || axis > 0 {
                vec![["h", "w", "d"][axis.min(2)]]
            } else {
                vec!["n", "m"]
            };
            let free =
                usual.into_iter().find(|name| outline.fresh(name) == *name).map(str::to_owned);
            let own = format!("{}{}", outline[owner].name, if axis == 0 { "Len" } else { "Width" });
            outline[length].name = free.unwrap_or_else(|| outline.fresh(&own));
        }
    }

    fn line(&mut self, line: &InputLine) -> String {
        match line {
            InputLine::Either(table, kinds) => {
                let head = format!("{} either", self.field(*table, 0));
                kinds.iter().fold(head, |text, (word, record)| {
                    let (fields, domains) =
                        self.fields(&self.outline[*record].columns.clone(), 1, " ");
                    format!("{text}\n  | {word} {fields}{domains}").trim_end().to_owned()
                })
            }
            InputLine::Fields(fields) => match fields[..] {
                [record] if !self.outline[record].columns.is_empty() => self.record(record),
                _ => <[String; 2]>::from(self.fields(fields, 0, " ")).concat(),
            },
        }
    }

    /// The names of `fields`, less their `outer` axes, and then their domains after a colon.
    fn fields(&mut self, fields: &[usize], outer: usize, between: &str) -> (String, String) {
        let names: Vec<_> = fields.iter().map(|it| self.field(*it, outer)).collect();
        let mut domains: Vec<_> = fields.iter().map(|it| self.domain(*it)).collect();
        if fields.iter().all(|it| self.outline[*it].modifiers.is_empty())
            && domains.iter().all(|it| *it == domains[0])
        {
            domains.truncate(1);
        }
        (
            names.join(between),
            if fields.is_empty() { String::new() } else { format!(" : {}", domains.join(", ")) },
        )
    }

    fn record(&mut self, record: usize) -> String {
        let quantity = self.outline[record].clone();
        let modifiers: String = quantity.modifiers.iter().map(|it| format!(" {it}")).collect();
        if let [words] = quantity.columns[..]
            && self.outline[words].axes.len() > 1
            && self.field(words, 1).contains('[')
        {
            return format!("{} : {}{modifiers}", self.field(words, 0), self.domain(words));
        }
        let rows = self.dim(record, 0);
        let (names, mut domains) = self.fields(&quantity.columns, 1, " ");
        let mut modifiers = modifiers;
        if let Some(edges) = &quantity.edges {
            // A graph's own rules are the stronger.
            if edges.kinds.iter().any(|it| it == "simple" || it == "tree") {
                modifiers.clear();
            }
            let rest: Vec<_> = quantity.columns[2..].iter().map(|it| self.domain(*it)).collect();
            domains = format!(" : {}", [vec![self.graph(edges)], rest].concat().join(", "));
        }
        format!("({names}){rows}{domains}{modifiers}")
    }

    fn graph(&self, edges: &EdgeList) -> String {
        let vertices =
            self.bare(&self.outline.expanded(edges.vertices.as_ref().unwrap_or(&Number(1))));
        let base = if edges.base == 0 { " base 0" } else { "" };
        if edges.kinds.iter().any(|it| it == "tree") {
            return format!("tree({vertices}){base}");
        }
        let directed = if self.outline.is_directed { " directed" } else { "" };
        format!("graph({vertices}){directed} {}{base}", edges.kinds.join(" "))
    }

    fn field(&mut self, quantity: usize, outer: usize) -> String {
        let it = self.outline[quantity].clone();
        // A string of one character, or a word of a set, is a single value.
        let is_single = it.is_text()
            && it.axes.last().is_some_and(|last| self.outline.length(*last) == Number(1));
        let is_set = it.domain.as_ref().is_some_and(|domain| domain.starts_with('{'));
        let axes = it.axes.len() - usize::from(is_single && (is_set || it.axes.len() == outer + 1));
        (outer..axes).fold(it.name, |text, axis| text + &self.dim(quantity, axis))
    }

    fn dim(&mut self, owner: usize, axis: usize) -> String {
        let length = self.outline[owner].axes[axis];
        let formula = self.outline.length(length);
        match self.index_of(owner).filter(|_| axis == 0) {
            _ if self.outline[length].is_unprinted && self.outline[length].same.is_none() => {
                format!("[{}]", self.range(length))
            }
            Some(letter) => format!("[{}]", self.positions(letter, owner, &formula)),
            None => format!("[{}]", self.bare(&formula)),
        }
    }

    /// The letter by which the range of an array, or of a column beside it, names the position.
    fn index_of(&self, array: usize) -> Option<char> {
        let whole = self.outline[array].record.unwrap_or(array);
        let bounds = [&whole]
            .into_iter()
            .chain(&self.outline[whole].columns)
            .flat_map(|it| &self.arranged.bounds[*it]);
        let widths: Vec<_> =
            self.outline[array].axes.iter().map(|it| self.outline.length(*it)).collect();
        bounds.flatten().chain(&widths).find_map(free_index)
    }

    fn positions(&self, letter: char, array: usize, length: &Formula) -> String {
        let first = self.outline[array].first;
        format!("{letter} in {}", self.between(&Number(first), &length.plus(first - 1)))
    }

    fn domain(&mut self, quantity: usize) -> String {
        let it = self.outline[quantity].clone();
        let is_set = it.domain.as_ref().is_some_and(|domain| domain.starts_with('{'));
        let mut domain = match (it.domain, it.holds) {
            (Some(domain), _) => domain,
            (None, Holds::Text) => it.characters.as_ref().map_or_else(
                || {
                    self.guessed.push(format!("the characters of {}", it.name));
                    self.outline.guessed_class(quantity)
                },
                alphabet::class,
            ),
            (None, Holds::Reals(decimals)) => {
                let is_guess = !self.outline.lines.is_empty() && !it.has_decimals;
                self.guessed.extend(is_guess.then(|| format!("the decimals of {}", it.name)));
                format!("{} decimals {decimals}", self.range(quantity))
            }
            (None, Holds::Integers) => self.range(quantity),
        };
        let mut modifiers = it.modifiers;
        modifiers.retain(|modifier| !(is_set && modifier == "inline"));
        // `in rows` covers the modifiers before it.
        modifiers.sort_by_key(|modifier| {
            (!modifier.ends_with("in rows"), matches!(&**modifier, "linked" | "binary"))
        });
        if modifiers.iter().any(|it| it.starts_with("distinct sorted")) {
            modifiers.retain(|it| !["distinct", "sorted"].contains(&&**it));
        }
        modifiers.iter().for_each(|modifier| domain += &format!(" {modifier}"));
        domain
    }

    fn range(&mut self, quantity: usize) -> String {
        let guess = self.outline.guessed_range(quantity);
        let [mut low, high] = self.arranged.bounds[quantity].clone();
        // Nothing is shorter than an example's empty list.
        let is_length = self.outline[quantity].length_of.is_some();
        low.extend((is_length && low.is_empty() && guess.0 == 0).then_some(Number(0)));
        if low.is_empty() || high.is_empty() {
            let it = &self.outline[quantity];
            let what = it.length_of.map_or(it.name.clone(), |(owner, _)| {
                format!("the length of {}", self.outline[owner].name)
            });
            self.guessed.push(match (low.is_empty(), high.is_empty()) {
                (true, true) => what,
                (true, false) => format!("the lower bound of {what}"),
                _ => format!("the upper bound of {what}"),
            });
        }
        self.between(
            &tightest("max", low).unwrap_or(Number(guess.0)),
            &tightest("min", high).unwrap_or(Number(guess.1)),
        )
    }

    fn between(&self, low: &Formula, high: &Formula) -> String {
        match high.offset() {
            (beyond, -1) => format!("{}..<{}", self.bare(low), self.bare(beyond)),
            _ => format!("{}..{}", self.bare(low), self.bare(high)),
        }
    }

    fn argument(&self, quantity: usize) -> Option<String> {
        let (outline, it) = (&self.outline, &self.outline[quantity]);
        let columns = Vec::from_iter(it.columns.iter().map(|it| &*outline[*it].name));
        let name = &it.name;
        Some(match &it.passed_as {
            Passing::Itself if columns.is_empty() => name.clone(),
            Passing::Itself => format!("{name} = ({})", columns.join(" ")),
            Passing::Within => return None,
            Passing::NodeOf(owner) => format!("{}[{name}]", outline[*owner].name),
            Passing::Traversals([one, other]) => format!("{one}({name}), {other}({name})"),
            Passing::Tree { has_next, is_complete } => {
                let tree = if *is_complete { format!("complete({name})") } else { name.clone() };
                if *has_next { format!("next({tree})") } else { tree }
            }
            Passing::Children(parents) => format!("children({name}, {})", outline[*parents].name),
            Passing::Parents => format!("{name} = parents({})", columns.join(", ")),
        })
    }

    fn call(&mut self) -> Vec<String> {
        let outline = self.outline.clone();
        let arguments = outline.arguments.iter().filter_map(|it| self.argument(*it));
        let between = if outline.has_cycle { " cycle " } else { ", " };
        let head = format!("{}({})", outline.callee, Vec::from_iter(arguments).join(between));
        let Some(&calls) = outline.named("calls").first().filter(|_| !outline.methods.is_empty())
        else {
            return Vec::from_iter(
                outline.lines.is_empty().then(|| format!("call {head} -> {}", outline.result)),
            );
        };
        let mut lines = vec![format!("class {head} {}", self.field(calls, 0))];
        for method in &outline.methods {
            let (names, domains) = self.fields(&outline[method.record].columns, 1, ", ");
            let result = method.result.as_ref().map_or(String::new(), |it| format!(" -> {it}"));
            let guard = match &method.preconditions[..] {
                [] => String::new(),
                all => format!(" if {}", all.join(" and ")),
            };
            lines.push(format!("  | {}({names}){result}{domains}{guard}", method.name));
        }
        lines
    }
}

/// The `max` of lower bounds or the `min` of upper ones, less those that another makes idle.
fn tightest(function: &'static str, bounds: Vec<Formula>) -> Option<Formula> {
    let mut kept: Vec<Formula> = Vec::new();
    for bound in bounds {
        let parts = |it: &Formula| {
            it.number().map_or_else(|| (it.offset().0.clone(), it.offset().1), |it| (Number(0), it))
        };
        match kept.iter_mut().find(|it| parts(it).0 == parts(&bound).0) {
            Some(known) if (parts(&bound).1 > parts(known).1) == (function == "max") => {
                *known = bound
            }
            Some(_) => {}
            None => kept.push(bound),
        }
    }
    kept.into_iter().reduce(|one, other| Apply(function, vec![one, other]))
}
