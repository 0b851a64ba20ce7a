//! The braking and channel models, against published figures, closed forms and brute force.

mod braking;
mod channel;
mod strangers;
mod trace;

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
