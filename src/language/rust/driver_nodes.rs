//! Reads and writes linked lists and trees, of LeetCode's nodes or of the solution's own.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use crate::dissent_driver::{Answer, Argument, Input, Leaf, Wanted, fail};

type Tree<N> = Option<Rc<RefCell<N>>>;

/// What LeetCode gives to every Rust solution. A definition of the solution's own wins over these.
pub mod site {
    #[derive(Debug, Clone, PartialEq, Eq)]
    pub struct ListNode {
        pub val: i32,
        pub next: Option<Box<ListNode>>,
    }

    impl ListNode {
        pub fn new(val: i32) -> Self {
            Self { val, next: None }
        }
    }

    #[derive(Debug, PartialEq, Eq)]
    pub struct TreeNode {
        pub val: i32,
        pub left: super::Tree<TreeNode>,
        pub right: super::Tree<TreeNode>,
    }

    impl TreeNode {
        pub fn new(val: i32) -> Self {
            Self { val, left: None, right: None }
        }
    }
}

pub trait Node {
    fn read(input: &mut Input) -> Self;
    fn put(&self, out: &mut String, wanted: Wanted);
}

pub trait Linked: Node + Sized {
    fn next(&self) -> Option<&Self>;
    fn slot(&mut self) -> &mut Option<Box<Self>>;
}

pub trait Binary: Node + Sized {
    fn children(&self) -> [Tree<Self>; 2];
    fn slot(&mut self, side: usize) -> &mut Tree<Self>;
}

/// Expanded beside the solution, where its types and their fields can be named.
macro_rules! dissent_node {
    (@node $node:ty, $($link:ident)*) => {
        impl dissent_nodes::Node for $node {
            fn read(input: &mut dissent_driver::Input) -> Self {
                Self { val: dissent_driver::Argument::read(input, 0), $($link: None),* }
            }

            fn put(&self, out: &mut ::std::string::String, wanted: dissent_driver::Wanted) {
                dissent_driver::Answer::put(&self.val, out, wanted);
            }
        }
    };
    (linked $node:ty) => {
        dissent_node!(@node $node, next);

        impl dissent_nodes::Linked for $node {
            fn next(&self) -> Option<&Self> {
                self.next.as_deref()
            }

            fn slot(&mut self) -> &mut Option<Box<Self>> {
                &mut self.next
            }
        }
    };
    (binary $node:ty) => {
        dissent_node!(@node $node, left right);

        impl dissent_nodes::Binary for $node {
            fn children(&self) -> [Option<::std::rc::Rc<::std::cell::RefCell<Self>>>; 2] {
                [self.left.clone(), self.right.clone()]
            }

            fn slot(&mut self, side: usize) -> &mut Option<::std::rc::Rc<::std::cell::RefCell<Self>>> {
                if side == 0 { &mut self.left } else { &mut self.right }
            }
        }
    };
}

impl<N: Linked> Argument for Option<Box<N>> {
    fn read(input: &mut Input, _: u8) -> Self {
        if input.leaf == Leaf::Node {
            input.misfit("a node inside another list");
        }
        let mut head = None;
        let mut end = &mut head;
        for _ in 0..input.number() {
            end = end.insert(Box::new(N::read(input))).slot();
            input.made.iter_mut().for_each(|made| made.push(None));
        }
        if input.leaf == Leaf::Cyclic && input.number() >= 0 {
            input.misfit("a cycle");
        }
        head
    }
}

impl<N: Linked> Answer for Option<Box<N>> {
    fn put(&self, out: &mut String, wanted: Wanted) {
        out.push('[');
        for (i, node) in std::iter::successors(self.as_deref(), |&node| node.next()).enumerate() {
            out.push_str(if i > 0 { "," } else { "" });
            node.put(out, wanted);
        }
        out.push(']');
    }
}

impl<N: Binary + 'static> Argument for Tree<N> {
    fn read(input: &mut Input, _: u8) -> Self {
        if input.leaf == Leaf::Node {
            let place = input.number() as usize;
            return input.made.as_ref()?[place].as_ref()?.upgrade()?.downcast().ok();
        }
        let mut nodes: Vec<Rc<RefCell<N>>> = Vec::new();
        for i in 0..input.number() as usize {
            if !input.skips_null() {
                let node = Rc::new(RefCell::new(N::read(input)));
                if i > 0 {
                    *nodes[(i - 1) / 2].borrow_mut().slot((i - 1) % 2) = Some(Rc::clone(&node));
                }
                let weak = Rc::downgrade(&node);
                if let Some(made) = &mut input.made {
                    made.push(Some(weak));
                }
                nodes.push(node);
            }
        }
        nodes.into_iter().next()
    }
}

/// A result that is written as the value of its first node.
pub trait Valued {
    fn put_value(&self, out: &mut String);
}

impl<N: Linked> Valued for Option<Box<N>> {
    fn put_value(&self, out: &mut String) {
        match self {
            Some(node) => node.put(out, Wanted::default()),
            None => out.push_str("null"),
        }
    }
}

impl<N: Binary> Valued for Tree<N> {
    fn put_value(&self, out: &mut String) {
        match self {
            Some(node) => node.borrow().put(out, Wanted::default()),
            None => out.push_str("null"),
        }
    }
}

/// A cycle shows when a walk meets its mark, which moves up at every power of two.
fn count_nodes<N: Binary>(tree: &Tree<N>, mark: *const RefCell<N>, depth: usize) -> usize {
    let Some(node) = tree else { return 0 };
    if Rc::as_ptr(node) == mark {
        fail("the function gave a tree that has a cycle");
    }
    let mark = if depth.is_power_of_two() { Rc::as_ptr(node) } else { mark };
    let [left, right] = node.borrow().children();
    1 + count_nodes(&left, mark, depth + 1) + count_nodes(&right, mark, depth + 1)
}

impl<N: Binary> Answer for Tree<N> {
    fn put(&self, out: &mut String, wanted: Wanted) {
        let mut unwritten = count_nodes(self, std::ptr::null(), 1);
        let mut waiting = VecDeque::from([self.clone()]);
        out.push('[');
        while unwritten > 0 {
            if let Some(node) = waiting.pop_front().flatten() {
                node.borrow().put(out, wanted);
                waiting.extend(node.borrow().children());
                unwritten -= 1;
            } else {
                out.push_str("null");
            }
            out.push_str(if unwritten > 0 { "," } else { "" });
        }
        out.push(']');
    }
}
