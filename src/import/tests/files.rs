use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{shown, spec};
use crate::import::{ImportedFile, archive};
use crate::workspace::fixture::TempFolder;

fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_zip_gives_its_valid_pairs_and_names_the_rest() {
    let tree = TempFolder::new(&[]);
    let path = tree.root.join("tests.zip");
    let entries = [
        ("p/input/input00.txt", "1\r\n"),
        ("p/output/output00.txt", "2"),
        ("p\\tests\\01", "3"),
        ("p\\tests\\01.a", "4"),
        ("p/big.in", "10"),
        ("p/lost.ans", "5"),
        ("__MACOSX/p/._x.in", ""),
        ("../up.in", "6"),
    ];
    std::fs::write(&path, zipped(&entries)).unwrap();
    let batch = ImportedFile::read(&path).unwrap().cases(Some(&spec("n : 1..9"))).unwrap();
    assert_eq!(shown(&batch), ["1=2", "3=4"]);
    assert_eq!(batch.examples[1].name.as_deref(), Some("tests/01"));
    for (unread, name) in batch.unread.iter().zip(["../up.in", "big.in", "lost.ans"]) {
        assert!(unread.contains(name), "{unread}");
    }
    assert_eq!(batch.unread.len(), 3);
}

#[test]
fn the_limit_is_on_inflated_bytes() {
    let half = "0".repeat(600_000);
    let zip = zipped(&[("1.in", &half), ("2.in", &half)]);
    assert!(archive::read(None, &zip, "a.zip", 2 << 20).is_ok());
    assert!(archive::read(None, &zip, "a.zip", 1 << 20).unwrap_err().to_string().contains("1 MiB"));
    assert!(archive::read(None, &zip[..zip.len() / 2], "a.zip", 2 << 20).is_err());
}

#[test]
fn cph_and_leetgo_files() {
    let tree = TempFolder::new(&[
        r#"a.prob={"name": "A", "tests": [{"id": 1, "input": "1", "output": "2"}]}"#,
        "testcases.txt=input:\n1\noutput:\n2\n\ninput:\n3\noutput:\n\n",
    ]);
    let read = |name| {
        shown(
            &ImportedFile::read(&tree.root.join(name))
                .unwrap()
                .cases(Some(&spec("n : 1..9")))
                .unwrap(),
        )
    };
    assert_eq!(read("a.prob"), ["1=2"]);
    assert_eq!(read("testcases.txt"), ["1=2", "3=?"]);
}
