//! Just enough HTTP to take one JSON POST from a browser extension, within limits of size and time.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use crate::text;

const MAX_HEAD: u64 = 16 << 10;
const MAX_HEADERS: usize = 100;
const MAX_BODY: u64 = 16 << 20;
/// For a whole request, so that a client cannot hold on by sending a byte at a time.
const PATIENCE: Duration = Duration::from_secs(10);
const LOCAL_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
pub const BAD_REQUEST: &str = "400 Bad Request";

pub struct HttpRefusal {
    pub status: &'static str,
    pub reason: String,
}

fn refuse<T>(status: &'static str, reason: impl AsRef<str>) -> Result<T, HttpRefusal> {
    Err(HttpRefusal { status, reason: text::printable(reason.as_ref().as_bytes()) })
}

impl From<io::Error> for HttpRefusal {
    fn from(_: io::Error) -> Self {
        Self { status: BAD_REQUEST, reason: "the request did not arrive whole".to_owned() }
    }
}

struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl<'a> Timed<'a> {
    fn new(stream: &'a TcpStream) -> Self {
        Self { stream, deadline: Instant::now() + PATIENCE }
    }
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A time-out of zero is itself an error.
        self.stream
            .set_read_timeout(Some(self.deadline.saturating_duration_since(Instant::now())))?;
        self.stream.read(buffer)
    }
}

/// The body of the request on `stream`; `None` if the client says nothing at all, as a browser
/// that connects ahead of need does.
pub fn read_post(mut stream: &TcpStream) -> Result<Option<Vec<u8>>, HttpRefusal> {
    let mut reader = BufReader::new(Timed::new(stream));
    if !reader.fill_buf().is_ok_and(|bytes| !bytes.is_empty()) {
        return Ok(None);
    }
    let (mut bytes, mut limited) = (Vec::new(), (&mut reader).take(MAX_HEAD));
    while !bytes.ends_with(b"\n\r\n") && !bytes.ends_with(b"\n\n") {
        if limited.read_until(b'\n', &mut bytes)? == 0 {
            return refuse(BAD_REQUEST, "the headers are cut short or too long");
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut head = httparse::Request::new(&mut headers);
    if let Err(error) = head.parse(&bytes) {
        return refuse(BAD_REQUEST, format!("it is not HTTP: {error}"));
    }
    let length = check(&head)?;
    if header(&head, "expect").is_some() {
        stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let mut body = Vec::new();
    if reader.take(length).read_to_end(&mut body)? as u64 != length {
        return refuse(BAD_REQUEST, "the body is cut short");
    }
    Ok(Some(body))
}

/// A header's value, in lower case.
fn header(head: &httparse::Request, name: &str) -> Option<String> {
    let found = head.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(found.value).trim().to_ascii_lowercase())
}

/// The length of the body, if the request can be from an extension. A web page cannot hide its
/// `Origin`, cannot send JSON without asking first, and after DNS rebinding has its own `Host`.
fn check(head: &httparse::Request) -> Result<u64, HttpRefusal> {
    const FORBIDDEN: &str = "403 Forbidden";
    let is_extension =
        |origin: &String| origin.split_once("://").is_some_and(|it| it.0.ends_with("-extension"));
    if let Some(origin) = header(head, "origin").filter(|origin| !is_extension(origin)) {
        return refuse(FORBIDDEN, format!("it came from a web page ({origin})"));
    }
    let host = header(head, "host").unwrap_or_default();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(&*host, |it| it.0);
    if !LOCAL_HOSTS.contains(&name) {
        return refuse(FORBIDDEN, format!("it was meant for another host ({host})"));
    }
    if head.method != Some("POST") {
        return refuse("405 Method Not Allowed", "it is not a POST");
    }
    let kind = header(head, "content-type").unwrap_or_default();
    if kind.split(';').next().map(str::trim) != Some("application/json") {
        return refuse("415 Unsupported Media Type", "its Content-Type is not application/json");
    }
    match header(head, "content-length").and_then(|length| length.parse().ok()) {
        None => refuse("411 Length Required", "it has no Content-Length"),
        Some(length @ ..=MAX_BODY) => Ok(length),
        Some(_) => refuse(
            "413 Content Too Large",
            format!("it is over the limit of {} MiB", MAX_BODY >> 20),
        ),
    }
}

/// Sends a short answer. The extension does not wait for one, so a failure means nothing.
pub fn respond(mut stream: &TcpStream, status: &str, message: &str) {
    let head = "Content-Type: text/plain; charset=utf-8\r\nConnection: close";
    let length = message.len();
    let _ = stream.set_write_timeout(Some(Duration::from_secs(1)));
    let response =
        format!("HTTP/1.1 {status}\r\n{head}\r\nContent-Length: {length}\r\n\r\n{message}");
    let _ = stream.write_all(response.as_bytes());
    let _ = stream.shutdown(Shutdown::Write);
}

/// Discards what a refused client is still sending: closing on it would lose it the answer.
pub fn drain(stream: &TcpStream) {
    let _ = io::copy(&mut Timed::new(stream), &mut io::sink());
}
