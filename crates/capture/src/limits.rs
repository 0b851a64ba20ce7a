//! The bounds that keep memory constant and time linear on any input.

/// The largest frame, in bytes. It is also the default snap length of tcpdump
/// and Wireshark.
pub const MAX_FRAME_BYTES: usize = 256 * 1024;

/// The largest pcapng packet or interface block, in bytes: a frame and its
/// options. Blocks of other kinds are skipped at any size.
pub const MAX_BLOCK_BYTES: usize = 2 * MAX_FRAME_BYTES;

/// The longest line of hex text, in bytes of UTF-8. The largest frame fits
/// when it is written as `0x03, 0x81, …`.
pub const MAX_LINE_BYTES: usize = 2 * 1024 * 1024;

/// The most lines, blank lines and comments aside, that may come before the
/// one which shows that a text holds V2X data.
pub const MAX_LEADING_LINES: usize = 64;

/// The most interfaces in one pcapng section.
pub const MAX_INTERFACES: usize = 4096;

/// The most layers of gzip around a file.
pub const MAX_GZIP_DEPTH: usize = 2;

/// The most VLAN tags in front of an EtherType.
pub const MAX_VLAN_TAGS: usize = 8;

/// The most UDP datagrams inside one another.
pub const MAX_UDP_DEPTH: usize = 4;

/// The most option fields in one list of a WSMP header.
pub const MAX_WSMP_OPTIONS: usize = 32;
