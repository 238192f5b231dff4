use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};

use serde_json::json;

use crate::import::{Listener, Received};
use crate::workspace::fixture::{TempFolder, case_names};

const HEADERS: &str = "Host: localhost:1\r\nContent-Type: application/json";

fn connect(listener: &Listener) -> TcpStream {
    TcpStream::connect((Ipv4Addr::LOCALHOST, listener.port())).unwrap()
}

/// What the listener made of a request, and the status that the client saw.
fn post(listener: &Listener, tree: &TempFolder, headers: &str, body: &str) -> (Received, String) {
    let mut client = connect(listener);
    write!(client, "POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
        .unwrap();
    let received = listener.receive(&tree.root).unwrap();
    let mut response = String::new();
    client.read_to_string(&mut response).unwrap();
    (received, response[9..12].to_owned())
}

#[test]
fn problems_are_stored_once_under_safe_names() {
    let (listener, tree) = (Listener::bind(0).unwrap(), TempFolder::new(&[]));
    let _silent = connect(&listener);
    let send = |url: &str, inputs: &[&str]| {
        let tests: Vec<_> =
            inputs.iter().map(|input| json!({"input": input, "output": "1"})).collect();
        let task = json!({
            "name": "../A. Привет\n!", "url": url, "timeLimit": 1500, "memoryLimit": 0, "tests": tests,
            "input": {"type": "file", "fileName": "a\".in"},
            "output": {"type": "file", "fileName": "../a.out"},
        });
        let headers = format!("{HEADERS}\r\nOrigin: moz-extension://1");
        post(&listener, &tree, &headers, &task.to_string()).0
    };
    let stored = |name: &str, cases, existed| Received::Problem {
        name: name.to_owned(),
        cases,
        existed,
        interactive: false,
    };
    assert_eq!(send("u", &["1"]), stored("a-привет", 1, false));
    assert_eq!(send("u", &["1", "2"]), stored("a-привет", 1, true));
    assert_eq!(send("v", &["1"]), stored("a-привет-2", 1, false));

    tree.add("solutions/a-привет/a.py");
    let problem = tree.load("a-привет");
    assert_eq!(case_names(&problem), ["sample/1", "sample/2"]);
    assert_eq!(
        (problem.variants[0].limits.time, problem.variants[0].limits.memory_mib),
        (1.5, 256)
    );
    assert_eq!((problem.input_file.as_deref(), problem.output_file), (Some("a\".in"), None));
}

#[test]
fn web_pages_and_bad_requests_are_refused() {
    let (listener, tree) = (Listener::bind(0).unwrap(), TempFolder::new(&[]));
    let task = r#"{"name": "a", "tests": []}"#;
    for (headers, body, status) in [
        (&*format!("{HEADERS}\r\nOrigin: https://example.test"), task, "403"),
        (&format!("{HEADERS}\r\nOrigin: null"), task, "403"),
        ("Host: localhost.example.test\r\nContent-Type: application/json", task, "403"),
        ("Host: localhost\r\nContent-Type: text/plain", task, "415"),
        (&format!("{HEADERS}\r\nContent-Length: 99999999999"), task, "413"),
        (HEADERS, "{", "400"),
    ] {
        let (received, seen) = post(&listener, &tree, headers, body);
        assert!(matches!(received, Received::Refused(_)) && seen == status, "{headers}: {seen}");
    }
    assert!(!tree.root.join("cases").exists());
    assert!(Listener::bind(listener.port()).err().unwrap().to_string().contains("--port"));
}
