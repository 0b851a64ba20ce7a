//! Finds the faulty members of a batch, over any group.
