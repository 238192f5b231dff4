//! Gives the variables from which a pasted argument is made, such as a traversal, their values.

use serde_json::Value;

use super::pasted::{Pasted, mismatch};
use crate::spec::arguments::Passed;
use crate::spec::nodes::{quad_grid, quad_side, split_literal, tree_from};
use crate::spec::{Fault, NodeClass, parents};

/// Each argument with its pasted value.
type Given<'a> = [(&'a Passed, &'a Value)];

impl Pasted<'_> {
    /// Comes after the plain arguments, to which a node refers.
    pub fn made_argument(
        &mut self,
        passed: &Passed,
        value: &Value,
        all: &Given,
    ) -> Result<(), Fault> {
        match passed {
            Passed::Node { owner, place, .. } => {
                let values = self.test.values[*owner].iter();
                let found: Vec<_> = (0..).zip(values).filter(|(_, it)| *value == **it).collect();
                let [(position, _)] = found[..] else {
                    return Err(mismatch(
                        &self.spec.variables[*place],
                        "the value of just one node",
                        value,
                    ));
                };
                self.test.values[*place] = vec![position];
                Ok(())
            }
            Passed::Traversal(_, tree) => self.traversed(*tree, all),
            Passed::Parents(from) => self.parents(*from, value),
            Passed::Nodes(class, sources) => self.nodes(*class, sources, value, all),
            _ => Ok(()),
        }
    }

    fn traversed(&mut self, tree: usize, all: &Given) -> Result<(), Fault> {
        let (variable, mut orders) = (&self.spec.variables[tree], Vec::new());
        for (passed, value) in all {
            if let Passed::Traversal(order, of) = passed
                && *of == tree
            {
                let values = serde_json::from_value((*value).clone());
                orders.push((
                    *order,
                    values.map_err(|_| mismatch(variable, "a list of integers", value))?,
                ));
            }
        }
        let is_sorted = variable.order.sorted && !variable.order.descending;
        let (values, depths) = tree_from(&orders, is_sorted).ok_or_else(|| {
            Fault::new(
                &variable.span,
                "these are not the traversals of one tree of distinct values",
            )
        })?;
        self.lengths.push((tree, 0, 0, values.len()));
        (self.test.values[tree], self.test.values[tree - 1]) = (values, depths);
        Ok(())
    }

    fn parents(&mut self, from: usize, value: &Value) -> Result<(), Fault> {
        let given = serde_json::from_value::<Vec<i64>>(value.clone()).ok();
        let ends = given.as_deref().and_then(parents::edges).ok_or_else(|| {
            mismatch(&self.spec.variables[from], "a list of parents that starts with -1", value)
        })?;
        (from..).zip(ends).try_for_each(|(column, ends)| {
            self.test.values[column].clear();
            self.array(column, 0, 0, &ends.into())
        })
    }

    fn nodes(
        &mut self,
        class: NodeClass,
        sources: &[usize],
        value: &Value,
        all: &Given,
    ) -> Result<(), Fault> {
        let variable = &self.spec.variables[sources[0]];
        let graph =
            self.spec.blocks[variable.block].graph().filter(|_| class == NodeClass::Neighbors);
        let lists = match class {
            NodeClass::Next => Some(vec![value.clone()]),
            NodeClass::Quad => {
                // The trees of one call may share their side, which only the deepest shows.
                let trees = all.iter().filter(|(passed, _)| matches!(passed, Passed::Nodes(..)));
                let side = trees.filter_map(|(_, tree)| quad_side(tree)).max();
                side.and_then(|side| quad_grid(value, side)).map(|grid| vec![grid])
            }
            _ => split_literal(class, value, graph.map_or(0, |graph| graph.base))
                .map(|lists| lists.map(Value::from).into()),
        };
        let wanted = format!("nodes with `{}` as LeetCode writes them", class.word());
        for (source, list) in
            sources.iter().zip(lists.ok_or_else(|| mismatch(variable, &wanted, value))?)
        {
            self.test.values[*source].clear();
            self.array(*source, 0, 0, &list)?;
        }
        if let Some((graph, rows)) = graph.zip(value.as_array()) {
            self.solve_for_scalar(&graph.vertices, rows.len() as i128);
        }
        Ok(())
    }
}
