//! What the operations on each pairing curve cost.
