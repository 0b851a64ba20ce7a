//! Sending datagrams by the dozen, so that the sender leaves the listener a core.

use std::collections::hash_map::{Entry, HashMap};
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::os::fd::AsRawFd;

/// The datagrams in one system call. The kernel cuts them apart before they arrive.
const AT_ONCE: usize = 32;

pub struct Volleys {
    to: SocketAddr,
    /// For each size of datagram, a socket and what waits to go through it.
    by_size: HashMap<usize, (UdpSocket, Vec<u8>)>,
}

impl Volleys {
    pub fn new(to: SocketAddr) -> Self {
        Self {
            to,
            by_size: HashMap::new(),
        }
    }

    pub fn send(&mut self, datagram: &[u8]) -> io::Result<()> {
        let (socket, waiting) = match self.by_size.entry(datagram.len()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert((segmenting(self.to, datagram.len())?, Vec::new()))
            }
        };
        waiting.extend_from_slice(datagram);
        if waiting.len() == AT_ONCE * datagram.len() {
            socket.send(waiting)?;
            waiting.clear();
        }
        Ok(())
    }
}

#[allow(unsafe_code)]
fn segmenting(to: SocketAddr, size: usize) -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    socket.connect(to)?;
    let size = size as libc::c_int;
    let (value, len) = (
        (&raw const size).cast(),
        size_of_val(&size) as libc::socklen_t,
    );
    // SAFETY: `value` points to `len` bytes that outlive the call.
    match unsafe {
        libc::setsockopt(
            socket.as_raw_fd(),
            libc::SOL_UDP,
            libc::UDP_SEGMENT,
            value,
            len,
        )
    } {
        0 => Ok(socket),
        _ => Err(io::Error::last_os_error()),
    }
}
