//! Messages with open files attached, over a Unix socket.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

const FD_SPACE: usize = rustix::cmsg_space!(ScmRights(8));

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    fds: &[BorrowedFd],
) -> io::Result<()> {
    let body = postcard::to_stdvec(message).map_err(io::Error::other)?;
    let frame = [&(body.len() as u32).to_le_bytes()[..], &body].concat();
    let mut space = [MaybeUninit::uninit(); FD_SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() && !control.push(SendAncillaryMessage::ScmRights(fds)) {
        return Err(io::Error::other("too many files for one message"));
    }
    let data = [IoSlice::new(&frame)];
    let sent =
        retry_on_intr(|| rustix::net::sendmsg(socket, &data, &mut control, SendFlags::empty()))?;
    socket.write_all(&frame[sent..])
}

/// Fails with `UnexpectedEof` once the other side is gone.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut header = [0; 4];
    let mut space = [MaybeUninit::uninit(); FD_SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        let mut data = [IoSliceMut::new(&mut header)];
        rustix::net::recvmsg(socket, &mut data, &mut control, RecvFlags::empty())
    })?;
    let mut fds = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(attached) = message {
            fds.extend(attached);
        }
    }
    for fd in &fds {
        fcntl_setfd(fd, FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut header[received.bytes..])?;
    let mut body = vec![0; u32::from_le_bytes(header) as usize];
    socket.read_exact(&mut body)?;
    Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, fds))
}

/// Waits up to `timeout` for `events` on any of `fds`, and says which have them or are closed.
pub fn ready<const N: usize>(
    fds: [BorrowedFd; N],
    events: PollFlags,
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut polled = fds.map(|fd| PollFd::from_borrowed_fd(fd, events));
    match poll(&mut polled, timeout.try_into().ok().as_ref()) {
        Ok(_) | Err(Errno::INTR) => Ok(polled.map(|fd| !fd.revents().is_empty())),
        Err(error) => Err(error.into()),
    }
}

pub fn readable(fd: impl AsFd, timeout: Duration) -> io::Result<bool> {
    Ok(ready([fd.as_fd()], PollFlags::IN, timeout)?[0])
}
