//! `dissent listen`, on a loopback port that the system chooses.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Stdio};

use serde_json::json;

use crate::harness::{Workspace, entry, verdicts};

struct Listening {
    child: Child,
    port: u16,
}

impl Listening {
    fn start(workspace: &Workspace) -> Self {
        let mut command = workspace.command("listen --port 0");
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        let (_, rest) = line.split_once("127.0.0.1:").unwrap();
        Self { child, port: rest.split(';').next().unwrap().parse().unwrap() }
    }

    /// The status of the response.
    fn post(&self, headers: &str, body: &str) -> String {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        let usual = format!("Host: localhost:{}\r\nContent-Type: application/json", self.port);
        let length = body.len();
        write!(
            stream,
            "POST / HTTP/1.1\r\n{usual}\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
        )
        .unwrap();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).into_owned()
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_problem_from_the_browser_is_ready_for_a_solution() {
    needs!("python3");
    let workspace = Workspace::new();
    let task = json!({
        "name": "../A. Twice", "timeLimit": 3500, "memoryLimit": 0, "interactive": false,
        "tests": [{"input": "2\n", "output": "4\n"}, {"input": "3\n", "output": "6\n"}],
        "input": {"type": "file", "fileName": "twice.in"}, "output": {"type": "stdout"},
    });
    let listening = Listening::start(&workspace);
    for _ in 0..2 {
        assert_eq!(listening.post("", &task.to_string()), "200");
    }
    workspace.file("solutions/a-twice/a.py", "print(2 * int(open('twice.in').read()))");
    let report = workspace.judge("run", 0);
    assert_eq!(verdicts(&report, "a.py"), "AC AC");
    assert_eq!(entry(&report, "variants", "a.py")["time_limit"], 3.5);
}

#[test]
fn a_refused_request_stores_nothing_and_the_listener_goes_on() {
    let (workspace, task) = (Workspace::new(), r#"{"name": "a", "tests": []}"#);
    let listening = Listening::start(&workspace);
    assert_eq!(listening.post("Origin: https://example.test\r\n", task), "403");
    assert_eq!(listening.post("Content-Length: 99999999999\r\n", task), "413");
    assert_eq!(listening.post("", "{"), "400");
    assert!(!workspace.path("cases").exists());
    assert_eq!(listening.post("", task), "200");
}

#[test]
fn a_taken_port_is_told_with_the_flag_that_changes_it() {
    let workspace = Workspace::new();
    let listening = Listening::start(&workspace);
    workspace.run(&format!("listen --port {}", listening.port)).exits(2).says("--port");
}
