//! Addresses on the command line, and sending to one.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

/// An address to bind. Of a name's addresses, one of IPv4 is preferred.
pub fn address(text: &str) -> Result<SocketAddr, String> {
    let advice = "give an address and a port, such as 127.0.0.1:8947 or [::1]:8947";
    let all = text
        .to_socket_addrs()
        .map_err(|error| format!("{error}: {advice}"))?;
    all.min_by_key(SocketAddr::is_ipv6)
        .ok_or_else(|| advice.into())
}

/// An address to send to.
pub fn destination(text: &str) -> Result<SocketAddr, String> {
    match address(text)? {
        address if address.port() == 0 => Err("nothing can be sent to port 0".into()),
        address => Ok(address),
    }
}

/// A socket that talks to one address and no other.
pub struct Sender(pub UdpSocket);

impl Sender {
    pub fn new(to: SocketAddr) -> io::Result<Self> {
        let socket = match to {
            SocketAddr::V4(_) => UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?,
            SocketAddr::V6(_) => UdpSocket::bind((Ipv6Addr::UNSPECIFIED, 0))?,
        };
        socket.set_broadcast(true)?;
        socket.connect(to)?;
        Ok(Self(socket))
    }

    /// Sends a datagram. Returns whether an earlier one has been found to have had no listener.
    pub fn send(&self, datagram: &[u8]) -> io::Result<bool> {
        match self.0.send(datagram) {
            // That is news of the earlier datagram, and this one has not gone.
            Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => {
                self.0.send(datagram).map(|_| true)
            }
            sent => sent.map(|_| false),
        }
    }
}
