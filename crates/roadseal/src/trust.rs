//! Reading trust material from files and folders.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

use roadseal_capture::{Found, Link, OpenError, ReadError, Reader, locate};
use roadseal_core::Material;
use roadseal_dot2::{Certificate, Message};

use crate::Verifier;
use crate::error::{Cause, Error};

/// The largest certificate or list. A list of 10,000 linkage seeds has 330 KB.
const MAX_ITEM_BYTES: usize = 16 << 20;
/// How deep folders may lie in one another, which also ends a loop of links.
const MAX_DEPTH: usize = 16;

/// Certificates, trust lists and revocation lists, for [`Verifier::set_trust`].
///
/// A self-signed certificate that is added here is an anchor, and so is a root in a trust list
/// that an anchored manager has signed. All else counts once it verifies under an anchor. The
/// order does not matter.
///
/// ```
/// use roadseal::{Trust, Verifier};
///
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
/// let mut trust = Trust::new();
/// trust.add_path("samples/trust")?;
///
/// let mut verifier = Verifier::new()?;
/// for warning in verifier.set_trust(&trust) {
///     eprintln!("{warning}");
/// }
/// assert!(verifier.anchors() > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Trust {
    items: Vec<Item>,
    passed_over: Vec<TrustWarning>,
}

/// Something in the trust material that is not used, or is used with misgivings. It displays as
/// one line that starts with the name of the file. That name is as the system gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrustWarning {
    name: String,
    words: String,
}

#[derive(Clone, Debug)]
struct Item {
    name: String,
    kind: Kind,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Certificate,
    Pinned,
    List,
}

impl Trust {
    /// No material, under which nothing is accepted.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file of certificates or lists, raw or in hex, or every such file under a folder.
    ///
    /// # Errors
    ///
    /// A file cannot be read, or the one that is named holds no V2X data. Other files in a folder
    /// only cause warnings, and hidden ones are passed over.
    pub fn add_path(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.read_path(path.as_ref(), Kind::Certificate, 0)
    }

    /// The same, but every certificate becomes an anchor, whoever issued it. This is for an
    /// authority whose root is not to be had. Nothing above a pinned certificate is checked.
    ///
    /// # Errors
    ///
    /// As for [`Self::add_path`].
    pub fn pin_path(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.read_path(path.as_ref(), Kind::Pinned, 0)
    }

    /// Adds the contents of a file. Warnings and errors call it `name`.
    ///
    /// # Errors
    ///
    /// The bytes are no V2X data.
    pub fn add_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.read(name, bytes, Kind::Certificate)
            .map_err(|refusal| refusal.about(name))
    }

    /// Pins the certificates in the contents of a file, as [`Self::pin_path`] does.
    ///
    /// # Errors
    ///
    /// The bytes are no V2X data.
    pub fn pin_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.read(name, bytes, Kind::Pinned)
            .map_err(|refusal| refusal.about(name))
    }

    fn read_path(&mut self, path: &Path, certificates: Kind, depth: usize) -> Result<(), Error> {
        let name = &*path.to_string_lossy();
        let unreadable = |error| Refusal::Unreadable(error).about(name);
        let kind = fs::metadata(path).map_err(unreadable)?.file_type();
        if kind.is_dir() {
            if depth == MAX_DEPTH {
                return Err(unreadable(io::Error::other(
                    "the folders are nested too deep",
                )));
            }
            let entries = fs::read_dir(path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
            let mut names: Vec<_> = entries
                .map_err(unreadable)?
                .iter()
                .map(|it| it.file_name())
                .collect();
            names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
            names.sort();
            return names
                .iter()
                .try_for_each(|name| self.read_path(&path.join(name), certificates, depth + 1));
        }
        let read = if depth == 0 || kind.is_file() {
            self.read(name, File::open(path).map_err(unreadable)?, certificates)
        } else {
            Err(Refusal::Foreign("it is not a plain file".into()))
        };
        match read {
            Err(Refusal::Foreign(why)) if depth > 0 => {
                self.pass_over(name, format_args!("not used: {why}"))
            }
            _ => read.map_err(|refusal| refusal.about(name))?,
        }
        Ok(())
    }

    fn read(&mut self, name: &str, input: impl Read, certificates: Kind) -> Result<(), Refusal> {
        let mut reader = Reader::with_frame_limit(input, MAX_ITEM_BYTES)?;
        let first = self.items.len();
        let mut count = 0;
        loop {
            let frame = match reader.next_frame() {
                Ok(Some(frame)) => frame,
                Ok(None) => break,
                Err(error) if count > 0 && !error.is_io() => {
                    self.pass_over(
                        name,
                        format_args!("what follows item {count} is not used: {error}"),
                    );
                    break;
                }
                Err(error) => return Err(OpenError::Read(error).into()),
            };
            if frame.link != Link::Unknown {
                return Err(Refusal::Foreign(
                    "it is a capture, not certificates or lists".into(),
                ));
            }
            // One line of hex can hold a whole chain.
            let mut rest = frame.bytes;
            loop {
                count += 1;
                let found = frame
                    .damage
                    .map_or_else(|| locate(frame.link, rest), Found::Damaged);
                rest = self.take_item(format!("{name}, item {count}"), found, rest, certificates);
                if rest
                    .iter()
                    .all(|byte| *byte == 0 || byte.is_ascii_whitespace())
                {
                    break;
                }
            }
        }
        if let (1, [only]) = (count, &mut self.items[first..]) {
            only.name = name.into();
        }
        Ok(())
    }

    /// Keeps what has been found in `bytes`, and returns what follows it. A damaged item is kept
    /// with all that follows, for the verifier to say what is wrong.
    fn take_item<'a>(
        &mut self,
        name: String,
        found: Found,
        bytes: &'a [u8],
        certificates: Kind,
    ) -> &'a [u8] {
        let (kind, bytes) = match found {
            Found::Certificate(range) => (certificates, &bytes[range]),
            Found::Secured(range) => (Kind::List, &bytes[range]),
            Found::Damaged(damage) => {
                self.pass_over(&name, format_args!("not used, as it is damaged: {damage}"));
                return &[];
            }
            _ => {
                self.pass_over(&name, "not used: it is no certificate or signed list");
                return &[];
            }
        };
        let whole = match kind {
            Kind::List => Message::parse(bytes).map(|message| message.bytes),
            Kind::Certificate | Kind::Pinned => {
                Certificate::parse(bytes).map(|certificate| certificate.bytes)
            }
        };
        let (item, rest) = bytes.split_at(whole.unwrap_or(bytes).len());
        self.items.push(Item {
            name,
            kind,
            bytes: item.to_vec(),
        });
        rest
    }

    fn pass_over(&mut self, name: &str, words: impl fmt::Display) {
        let (name, words) = (name.into(), words.to_string());
        self.passed_over.push(TrustWarning { name, words });
    }
}

impl Verifier {
    /// Replaces the trust material, and says what is wrong with it. The certificates, tables and
    /// messages that the verifier remembers from traffic stay, and every chain is judged anew.
    #[must_use = "a list that is not used can leave a revoked sender trusted"]
    pub fn set_trust(&mut self, trust: &Trust) -> Vec<TrustWarning> {
        let material = trust.items.iter().map(|item| match item.kind {
            Kind::Certificate => Material::Certificate(&item.bytes),
            Kind::Pinned => Material::Pinned(&item.bytes),
            Kind::List => Material::List(&item.bytes),
        });
        let complaints = self.core.trust(
            &Vec::from_iter(material),
            SystemTime::now().into(),
            &self.threads,
        );
        let complaints = complaints.iter().map(|complaint| TrustWarning {
            name: trust.items[complaint.item].name.clone(),
            words: complaint.to_string(),
        });
        let mut warnings: Vec<_> = trust
            .passed_over
            .iter()
            .cloned()
            .chain(complaints)
            .collect();
        warnings.dedup();
        warnings
    }

    /// How many trust anchors it has. With none, no message is accepted.
    pub fn anchors(&self) -> usize {
        self.core.anchors()
    }
}

impl fmt::Display for TrustWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.words)
    }
}

/// Why a file gives no material.
enum Refusal {
    Unreadable(io::Error),
    Foreign(String),
}

impl Refusal {
    fn about(self, name: &str) -> Error {
        let name = name.into();
        match self {
            Self::Unreadable(error) => Cause::TrustFile(name, error),
            Self::Foreign(why) => Cause::NotTrust(name, why),
        }
        .into()
    }
}

impl From<OpenError> for Refusal {
    fn from(error: OpenError) -> Self {
        match error {
            OpenError::Read(ReadError::Io(error)) => Self::Unreadable(error),
            OpenError::NotACapture => {
                Self::Foreign("it is no certificate or list, raw or in hex".into())
            }
            other => Self::Foreign(other.to_string()),
        }
    }
}
