//! Which bounds of a spec a set of inputs reaches.

use super::{Domain, Input, Spec, Structure, Values};

pub struct Coverage<'a> {
    spec: &'a Spec,
    /// Whether each variable has been at its low and its high bound.
    reached: Vec<[bool; 2]>,
    test_counts: [bool; 2],
}

impl<'a> Coverage<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        Self { spec, reached: vec![[false; 2]; spec.variables.len()], test_counts: [false; 2] }
    }

    pub fn record(&mut self, input: &Input) {
        if let Some(tests) = &self.spec.tests {
            self.test_counts[0] |= input.tests.len() as u64 == tests.low;
            self.test_counts[1] |= input.tests.len() as u64 == tests.high;
        }
        for test in &input.tests {
            for (index, reached) in self.reached.iter_mut().enumerate() {
                let mut ranges = self.spec.ranges(index);
                for (position, value) in test.values[index].iter().enumerate() {
                    if *reached == [true; 2] {
                        break;
                    }
                    if let Some(Values::Range(low, high)) = ranges.at(test, position) {
                        reached[0] |= *value == low;
                        reached[1] |= *value == high;
                    }
                }
            }
        }
    }

    /// The bounds that no recorded input reaches, such as `h = 20`.
    pub fn unreached(&self) -> Vec<String> {
        let mut bounds = Vec::new();
        let mut add = |name: &str, written: &[String; 2], reached: [bool; 2]| {
            for (bound, _) in written.iter().zip(reached).filter(|(_, reached)| !reached) {
                let bound = format!("{name} = {bound}");
                if !bounds.contains(&bound) {
                    bounds.push(bound);
                }
            }
        };
        if let Some(tests) = &self.spec.tests {
            add("tests", &[tests.low, tests.high].map(|n| n.to_string()), self.test_counts);
        }
        for (index, variable) in self.spec.variables.iter().enumerate() {
            // Which end of an edge a vertex is on says nothing about the graph.
            let is_end = self.spec.blocks[variable.block].graph().is_some_and(|g| g.holds(index));
            let is_shape = variable.structure == Structure::Depths;
            if let (Domain::Range { written, .. }, false) = (&variable.domain, is_end || is_shape) {
                add(&variable.name, written, self.reached[index]);
            }
        }
        bounds
    }
}
