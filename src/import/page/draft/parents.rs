//! A tree that a function gets as the parent of each vertex.

use super::formula::Formula::{self, Apply, Index, Number, Value};
use super::outline::{EdgeList, Holds, Inequality, Outline, Passing};

impl Outline {
    /// The array named like `parent` is a tree whose root is vertex 0.
    pub fn learn_parents(&mut self) -> Option<()> {
        let is_it = |it: &usize| {
            let array = &self[*it];
            let starts_at_root = array.seen.iter().all(|all| all.first() == Some(&-1));
            array.name.starts_with("par") && array.holds == Holds::Integers && starts_at_root
        };
        let array = self.arguments.iter().copied().find(is_it).filter(|it| self.rank(*it) == 1)?;
        // The examples' roots may be at 0 by chance.
        self.conditions.contains(&root_is_first(array)).then_some(())?;
        self[array].passed_as = Passing::Parents;
        Some(())
    }

    /// With a list of edges in place of such an array. What is said of the array, and does not hold
    /// of every tree, stays as a condition that no spec will take.
    pub fn with_parents_as_edges(mut self) -> Self {
        let is_it = |it: &usize| self[self.arguments[*it]].passed_as == Passing::Parents;
        let Some(place) = (0..self.arguments.len()).find(is_it) else { return self };
        let array = self.arguments[place];
        let count = self.length(self[array].axes[0]);
        let is_about = |it: &Formula| it.quantities().contains(&array);
        let (said, rest): (Vec<_>, _) = (self.expanded_inequalities().into_iter())
            .partition(|it| is_about(&it.low) || is_about(&it.high));
        let holds = |Inequality { low, high, gap }: &Inequality| match low.number() {
            Some(low) => high.bare().is_some() && low + gap < 0,
            None => low.bare().is_some() && high.plus(1 - gap) == count,
        };
        let parent = self.element(array);
        let later_is_vertex = vec![
            Index('i'),
            Number(1),
            count.plus(-1),
            Apply("<=", vec![Number(0), parent.clone()]),
        ];
        let implied = [
            root_is_first(array),
            Apply("each", later_is_vertex),
            Apply("!=", vec![parent, Index('i')]),
        ];
        let conditions = self.conditions.iter().map(|it| self.expanded(it));
        let unmet =
            said.into_iter().filter(|it| !holds(it)).map(|it| Apply("<=", vec![it.low, it.high]));
        self.conditions = conditions.filter(|it| !implied.contains(it)).chain(unmet).collect();
        self.inequalities = rest;

        let edges = self.add("");
        self.add_axis(edges, Some(count.plus(-1)));
        for end in ["u", "v"] {
            let end = self.add_column(edges, end);
            self.require(Number(0), 0, self.element(end));
            self.require(self.element(end), 1, count.clone());
        }
        let kinds = vec!["tree".to_owned()];
        self[edges].edges = Some(EdgeList { vertices: Some(count), base: 0, kinds });
        (self[edges].name, self[edges].passed_as) = (self[array].name.clone(), Passing::Parents);
        self.arguments[place] = edges;
        self
    }
}

fn root_is_first(array: usize) -> Formula {
    Apply("==", vec![Value(array, vec![Number(0)]), Number(-1)])
}
