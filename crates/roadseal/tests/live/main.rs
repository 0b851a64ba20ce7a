//! The live receiver and its scheduler, under a simulated clock.

mod receiver;
mod scheduler;
