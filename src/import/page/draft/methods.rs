//! What a page promises of the calls that are made to a class.

use super::formula::Formula::{self, Value, Verbatim};
use super::outline::Outline;

const ADDING: [&str; 6] = ["push", "add", "insert", "enqueue", "append", "offer"];
const REMOVING: [&str; 7] = ["pop", "dequeue", "poll", "remove", "delete", "erase", "clear"];

impl Outline {
    /// The places of the methods in a list such as "pop(), top and peek". All its words must be.
    fn methods_in(&self, list: &str) -> Option<Vec<usize>> {
        let words = list.split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_idle = |it: &&str| {
            ["", "and", "or", "the", "method", "methods", "function", "functions", "operations"]
                .contains(&&*it.to_lowercase())
        };
        let place = |word: &str| self.methods.iter().position(|it| it.name == word);
        words
            .filter(|it| !is_idle(it))
            .map(place)
            .collect::<Option<Vec<_>>>()
            .filter(|it| !it.is_empty())
    }

    fn calls_before(&self, places: &[usize]) -> String {
        let counts = places.iter().map(|it| format!("before({})", self.methods[*it].name));
        Vec::from_iter(counts).join(" + ")
    }

    fn guard(&mut self, places: &[usize], guard: &str) {
        for place in places {
            let known = &mut self.methods[*place].preconditions;
            known.extend(Some(guard.to_owned()).filter(|it| !known.contains(it)));
        }
    }

    /// The methods in `list` are called only while the object holds something. That can be
    /// counted if each call that removes takes one thing, which no argument chooses.
    pub fn learn_not_empty(&mut self, list: &str) -> Option<()> {
        let starting = |starts: &[&str]| {
            let is_so =
                |it: &usize| starts.iter().any(|start| self.methods[*it].name.starts_with(start));
            Vec::from_iter((0..self.methods.len()).filter(is_so))
        };
        let (adding, removing) = (starting(&ADDING), starting(&REMOVING));
        let takes_one = |it: &usize| {
            let method = &self.methods[*it];
            let is_whole = method.name.starts_with("clear") || method.name.contains("All");
            self[method.record].columns.is_empty() && !is_whole
        };
        (!adding.is_empty() && removing.iter().all(takes_one)).then_some(())?;
        let removed =
            if removing.is_empty() { "0".to_owned() } else { self.calls_before(&removing) };
        self.guard(&self.methods_in(list)?, &format!("{} > {removed}", self.calls_before(&adding)));
        Some(())
    }

    /// One of `earlier` is called before any of `later`; with none named, before all the rest.
    pub fn learn_order_of_calls(&mut self, earlier: &str, later: &str) -> Option<()> {
        let earlier = self.methods_in(earlier)?;
        let later = match later {
            "" => (0..self.methods.len()).filter(|it| !earlier.contains(it)).collect(),
            _ => self.methods_in(later)?,
        };
        self.guard(&later, &format!("{} > 0", self.calls_before(&earlier)));
        Some(())
    }

    /// Each of the methods in `list` is called at least once.
    pub fn learn_is_called(&mut self, list: &str) -> Option<()> {
        let calls = self[*self.named("calls").first()?].name.clone();
        for place in self.methods_in(list)? {
            let count = format!("count({calls}, \"{}\") >= 1", self.methods[place].name);
            self.conditions.push(Verbatim(count, Vec::new()));
        }
        Some(())
    }

    /// A parameter that all the methods have grows from call to call, as a time does.
    pub fn learn_rising(&mut self, parameters: &[Formula], is_strict: bool) -> Option<()> {
        let columns = parameters.iter().map(|it| Some(Value(it.bare()?, Vec::new())));
        let columns: Vec<_> = columns.collect::<Option<_>>()?;
        (columns.len() == self.methods.len() && columns.len() < 10).then_some(())?;
        // A column is 0 in the calls of other methods.
        let at =
            |row| Vec::from_iter((1..=columns.len()).map(|it| format!("#{it}[{row}]"))).join(" + ");
        let calls = &self[*self.named("calls").first()?].name;
        let sign = if is_strict { "<" } else { "<=" };
        let text = format!("all(I in 1..<len({calls}), {} {sign} {})", at("I - 1"), at("I"));
        self.conditions.push(self.verbatim(&text, columns)?);
        Some(())
    }
}
