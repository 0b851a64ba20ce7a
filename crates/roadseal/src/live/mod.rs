//! Keeping up with a live channel.
//!
//! A [`Receiver`] takes packets as they arrive and gives each its record within a deadline. When
//! there is not time for all, its [`Scheduler`] chooses. Both are handed the time and do no I/O, so
//! a simulation can drive them. On Linux a [`Listener`] feeds a receiver from a socket, and a
//! [`ReceiveLoop`] runs the two together.
//!
//! ```
//! use std::time::Duration;
//! use roadseal::live::Receiver;
//! use roadseal::{UnixTime, Verdict, Verifier};
//!
//! let mut receiver = Receiver::new(Verifier::builder(), Duration::from_millis(300))?;
//! let now = UnixTime::new(1_800_000_000, 0);
//! receiver.receive(b"\x03\x80\x02hi", now);
//!
//! let deliveries: Vec<_> = receiver.work(|| now).collect();
//! assert_eq!(deliveries[0].record.verdict(), Verdict::Unsigned);
//! # Ok::<(), roadseal::Error>(())
//! ```

#[cfg(target_os = "linux")]
mod clock;
#[cfg(target_os = "linux")]
mod delays;
#[cfg(target_os = "linux")]
mod listener;
mod playback;
#[cfg(target_os = "linux")]
mod receive_loop;
mod receiver;
mod reload;
#[cfg(target_os = "linux")]
mod suspects;
#[cfg(target_os = "linux")]
mod traffic;

pub use roadseal_core::live::{Activity, Claim, Delivery, Framing, Monitor, Rank, Scheduler, Turn};

pub use self::playback::{Packet, Playback};
pub use self::receiver::Receiver;
pub use self::reload::Reloader;
#[cfg(target_os = "linux")]
pub use self::{
    delays::Delays,
    listener::Listener,
    receive_loop::{Figures, ReceiveLoop},
    suspects::Suspect,
};
