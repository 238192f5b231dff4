//! Listens on loopback for Competitive Companion. Each connection is read on a thread of its own,
//! so that a silent one delays no other; problems are stored one at a time.

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::companion::{self, Received};
use super::http;
use crate::text;

/// Further connections are closed at once.
const MAX_CLIENTS: usize = 128;

/// A client that awaits its answer and what it sent, or why it was turned away.
type Delivery = Result<(TcpStream, Vec<u8>), String>;

pub struct Listener {
    port: u16,
    requests: Receiver<Delivery>,
}

impl Listener {
    /// Port 0 takes any free one. The port is held until the process ends.
    pub fn bind(port: u16) -> Result<Self> {
        let socket =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| match error.kind() {
                io::ErrorKind::AddrInUse => anyhow!(
                    "port {port} is taken, perhaps by an editor or another listener; give another \
                 with --port (the extension also sends to 10043 and 10045)"
                ),
                _ => anyhow!("cannot listen on port {port}: {error}; give another with --port"),
            })?;
        let port = socket.local_addr()?.port();
        let (sender, requests) = mpsc::sync_channel(0);
        thread::Builder::new().spawn(move || accept(&socket, &Arc::new(sender)))?;
        Ok(Self { port, requests })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Waits for one request, and stores its problem in the workspace at or above `start`.
    pub fn receive(&self, start: &Path) -> Result<Received> {
        let (stream, body) = match self.requests.recv().context("the listener has stopped")? {
            Ok(request) => request,
            Err(reason) => return Ok(Received::Refused(reason)),
        };
        let stored = companion::store(&body, start);
        let (status, message) = match stored {
            Ok(_) => ("200 OK", "received\n"),
            Err(_) => (http::BAD_REQUEST, "not stored; the listener's terminal says why\n"),
        };
        http::respond(&stream, status, message);
        Ok(stored.unwrap_or_else(|error| {
            Received::Refused(text::printable(format!("{error:#}").as_bytes()))
        }))
    }
}

fn accept(socket: &TcpListener, sender: &Arc<SyncSender<Delivery>>) {
    for stream in socket.incoming() {
        match stream {
            // Each client's thread holds one reference.
            Ok(stream) if Arc::strong_count(sender) <= MAX_CLIENTS => {
                let sender = Arc::clone(sender);
                let _ = thread::Builder::new().spawn(move || serve(stream, &sender));
            }
            Ok(_) => {}
            Err(_) => thread::sleep(Duration::from_millis(50)),
        }
    }
}

fn serve(stream: TcpStream, sender: &SyncSender<Delivery>) {
    match http::read_post(&stream) {
        Ok(None) => {}
        Ok(Some(body)) => drop(sender.send(Ok((stream, body)))),
        Err(refusal) => {
            http::respond(&stream, refusal.status, &refusal.reason);
            let _ = sender.send(Err(refusal.reason));
            http::drain(&stream);
        }
    }
}
