//! What can go wrong apart from a message. A bad message is an ordinary result.

/// A verifier could not be made, or a certificate or trust material could not be read. It displays
/// as one line.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] Cause);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error(transparent)]
    Engine(roadseal_ecdsa::Error),
    #[error("cannot start {0} threads: {1}")]
    Threads(usize, rayon::ThreadPoolBuildError),
    #[error("not a certificate: {0}")]
    Certificate(roadseal_dot2::Error),
    #[error("{0}: {1}")]
    TrustFile(String, std::io::Error),
    #[error("{0}: no trust material: {1}")]
    NotTrust(String, String),
}
