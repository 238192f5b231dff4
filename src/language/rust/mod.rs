pub(super) mod function;
