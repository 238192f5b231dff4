//! A variant with its program.

use crate::language::{Built, Program};
use crate::text;
use crate::workspace::{Limits, Role, Variant};

pub struct BuiltVariant<'a> {
    pub variant: &'a Variant,
    pub built: Built,
    pub limits: Limits,
}

impl BuiltVariant<'_> {
    pub fn name(&self) -> &str {
        &self.variant.name
    }

    pub fn role(&self) -> Role {
        self.variant.role
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.built {
            Built::Ready(program) => Some(program),
            _ => None,
        }
    }

    pub fn is_function(&self) -> bool {
        self.program().is_some_and(|program| program.is_function)
    }

    /// Its limits with its runtime's allowances.
    pub fn allowed(&self) -> Limits {
        self.program().map_or(self.limits, |program| program.allowed(self.limits))
    }

    /// Made printable.
    pub fn compile_error(&self) -> Option<String> {
        match &self.built {
            Built::Failed(complaint) => Some(text::printable(complaint.as_bytes())),
            _ => None,
        }
    }

    pub fn skip_reason(&self) -> Option<String> {
        match &self.built {
            Built::NoToolchain(reason) => Some(reason.clone()),
            _ => None,
        }
    }
}
