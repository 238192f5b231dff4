//! A temporary folder of files, for tests.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::{Problem, locate};

pub struct TempFolder {
    pub root: PathBuf,
    _dir: tempfile::TempDir,
}

impl TempFolder {
    /// Each of `files` is `PATH`, `PATH=CONTENT` or `LINK -> TARGET`. A bare path holds itself.
    pub fn new(files: &[&str]) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let tree = Self { root: dir.path().canonicalize().unwrap(), _dir: dir };
        files.iter().for_each(|file| tree.add(file));
        tree
    }

    pub fn add(&self, file: &str) {
        let link = file.split_once(" -> ").filter(|(path, _)| !path.contains('='));
        let (path, content) = link.or(file.split_once('=')).unwrap_or((file, file));
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        match link {
            Some(_) => std::os::unix::fs::symlink(content, path).unwrap(),
            None => fs::write(path, content).unwrap(),
        }
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn try_load(&self, word: &str) -> Result<Problem> {
        locate(&self.root, &[word.to_owned()])?[0].load()
    }

    pub fn load(&self, word: &str) -> Problem {
        self.try_load(word).unwrap()
    }

    pub fn error(&self, word: &str) -> String {
        format!("{:#}", self.try_load(word).err().expect("it should not load"))
    }
}

pub fn case_names(problem: &Problem) -> Vec<&str> {
    problem.cases.iter().map(|case| &*case.name).collect()
}

pub fn variant_names(problem: &Problem) -> Vec<&str> {
    problem.variants.iter().map(|variant| &*variant.name).collect()
}
