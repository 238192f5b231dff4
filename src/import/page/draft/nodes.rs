//! Arguments that a function gets as nodes: one node of a tree, traversals, and LeetCode's `Node`.

use super::formula::Formula::{self, Apply, Index, Number, Value};
use super::outline::{Outline, Passing};

const TRAVERSALS: [&str; 3] = ["preorder", "inorder", "postorder"];

impl Outline {
    /// `argument` is written as a value, and stands for that node of the tree or list before it.
    pub fn pass_as_node(&mut self, argument: usize) -> Option<()> {
        let holds_nodes = |it: &usize| self[*it].has("binary") || self[*it].has("linked");
        let owner = self.arguments.iter().copied().find(holds_nodes)?;
        (self.rank(argument) == 0 && self.rank(owner) == 1).then_some(())?;
        self[argument].passed_as = Passing::NodeOf(owner);
        self.require(Number(0), 0, self.element(argument));
        self.require(self.element(argument), 1, self.element(self[owner].axes[0]));
        Some(())
    }

    pub fn is_node(&self, formula: &Formula) -> bool {
        formula.bare().is_some_and(|it| matches!(self[it].passed_as, Passing::NodeOf(_)))
    }

    /// Two traversals are made from one tree, which each of their names then stands for.
    pub fn join_traversals(&mut self) {
        let [one, other] = self.arguments[..] else { return };
        let names = [one, other].map(|it| self[it].name.clone());
        let is_traversal = |it: usize| TRAVERSALS.contains(&&*self[it].name) && self.rank(it) == 1;
        if !is_traversal(one) || !is_traversal(other) {
            return;
        }
        self[one].name = self.fresh("root");
        self[one].modifiers = vec!["distinct".to_owned(), "binary".to_owned()];
        self[one].aliases.push(names[1].clone());
        self[one].passed_as = Passing::Traversals(names);
        // Its place stays, as quantities are known by theirs.
        self[other] = Default::default();
        self.arguments.pop();
    }

    /// Passes the first argument as the `Node` class that `statement` speaks of, and names it.
    pub fn pass_as_class(&mut self, statement: &str) -> Option<&'static str> {
        let nodes = *self.arguments.first().filter(|it| self.rank(**it) == 1)?;
        if statement.contains("next pointer") && self[nodes].has("binary") {
            self[nodes].passed_as = Passing::Tree { has_next: true, is_complete: false };
            return Some("next");
        }
        statement.contains("n-ary").then_some(())?;
        self[nodes].modifiers.retain(|it| it != "binary");
        let parents = self.add("parent");
        let count = self.element(self[nodes].axes[0]).plus(-1);
        self.add_axis(parents, Some(count));
        self[parents].first = 1;
        self.require(Number(0), 0, self.element(parents));
        self.require(self.element(parents), 1, Index('i'));
        self[nodes].passed_as = Passing::Children(parents);
        self[parents].passed_as = Passing::Within;
        self.arguments.push(parents);
        Some("children")
    }

    /// The tree has no gaps in its level order. A `perfect` one fills its last level too.
    pub fn learn_complete(&mut self, kind: &str) -> Option<()> {
        let is_complete =
            |it: usize| matches!(self[it].passed_as, Passing::Tree { is_complete: true, .. });
        let is_plain =
            |it: usize| self[it].has("binary") && !self[it].modifiers.concat().contains("sorted");
        let tree = self.arguments.iter().copied().find(|it| is_plain(*it) || is_complete(*it))?;
        let has_next = match self[tree].passed_as {
            Passing::Itself => false,
            Passing::Tree { has_next, .. } => has_next,
            _ => return None,
        };
        self[tree].passed_as = Passing::Tree { has_next, is_complete: true };
        self[tree].modifiers.retain(|it| it != "binary");
        if kind == "perfect" {
            let slots = Value(self[tree].axes[0], Vec::new()).plus(1);
            let rest = Apply("%", vec![Number(1 << 62), slots]);
            self.conditions.push(Apply("==", vec![rest, Number(0)]));
        }
        Some(())
    }
}
