//! The rules for tables, without any arithmetic.

use super::*;
use crate::Curve;

fn key(number: u64) -> PublicKey {
    PublicKey::compressed(Curve::P256, &number.to_be_bytes().repeat(4), false).unwrap()
}

/// Plays a batch in which a new key earns a table and asks for it.
fn earn(senders: &mut Senders, key: PublicKey) -> Route {
    senders.begin(PROOFS + 1);
    for position in 0..PROOFS as u32 {
        assert_eq!(senders.route(&key, position, Round::First), Route::Cold);
        senders.note(&key, position, Some(&[position as u8; 32]));
    }
    senders.route(&key, PROOFS as u32, Round::Middle)
}

fn newcomer(senders: &mut Senders, number: u64) -> Route {
    earn(senders, key(number))
}

#[test]
fn building_is_rationed_under_a_flood_of_self_made_keys() {
    let (mut senders, flood) = (Senders::new(usize::MAX), 4000);
    let granted = (0..flood).filter(|&number| newcomer(&mut senders, number) != Route::Cold);
    let ration = BURST + flood * (PROOFS as u64 + 1) / SIGNATURES_PER_TABLE;
    assert!((ration - 1..=ration).contains(&(granted.count() as u64)));
}

#[test]
fn a_stale_table_is_reused_before_memory_grows() {
    let mut senders = Senders::new(100);
    assert_eq!(newcomer(&mut senders, 1), Route::Warm(0));
    assert_eq!(newcomer(&mut senders, 2), Route::Warm(1));
    senders.begin(STALE as usize);
    assert_eq!(senders.table(&key(1), STALE as u32 - 1), Some(0));
    assert_eq!(newcomer(&mut senders, 3), Route::Warm(1));
    assert_eq!(senders.table(&key(2), 0), None);
}

#[test]
fn candidates_are_bounded() {
    let mut senders = Senders::new(100);
    for batch in 0..200 {
        senders.begin(1024);
        for position in 0..1024 {
            senders.route(
                &key(batch * 1024 + u64::from(position)),
                position,
                Round::First,
            );
        }
        assert!(senders.classes[0].candidates.len() as u64 <= 2 * MEMORY);
    }
}

#[test]
fn a_flood_takes_no_table_ration_or_history_from_anchored_keys() {
    let mut senders = Senders::new(1000);
    let [holder, slow, late] = [1, 2, 3].map(|number| key(number).anchored(true));
    assert_eq!(earn(&mut senders, holder), Route::Warm(0));
    let mut numbers = 100..;
    for proof in 0..PROOFS as u8 {
        senders.begin(1);
        assert_eq!(senders.route(&slow, 0, Round::First), Route::Cold);
        senders.note(&slow, 0, Some(&[proof; 32]));
        for number in numbers.by_ref().take(MEMORY as usize) {
            newcomer(&mut senders, number);
        }
    }
    senders.begin(1);
    assert_eq!(senders.table(&holder, 0), Some(0));
    assert_ne!(senders.route(&slow, 0, Round::Middle), Route::Cold);
    assert_ne!(earn(&mut senders, late), Route::Cold);
}

#[test]
fn with_memory_full_an_anchored_key_evicts_a_busy_stranger_before_an_idle_equal() {
    let mut senders = Senders::new(2);
    let [idle, second] = [1, 2].map(|number| key(number).anchored(true));
    assert_eq!(earn(&mut senders, idle), Route::Warm(0));
    assert_eq!(newcomer(&mut senders, 9), Route::Warm(1));
    senders.begin(STALE as usize);
    assert_eq!(senders.table(&key(9), STALE as u32 - 1), Some(1));
    assert_eq!(earn(&mut senders, second), Route::Warm(1));
    senders.begin(STALE as usize);
    assert_eq!(newcomer(&mut senders, 10), Route::Cold);
    assert_eq!(earn(&mut senders, key(3).anchored(true)), Route::Warm(0));
}

#[test]
fn a_holder_that_turns_out_to_be_anchored_stays_so() {
    let mut senders = Senders::new(1);
    assert_eq!(newcomer(&mut senders, 1), Route::Warm(0));
    senders.begin(2 * STALE as usize);
    assert_eq!(senders.table(&key(1).anchored(true), 0), Some(0));
    assert_eq!(senders.table(&key(1), 1), Some(0));
    assert_eq!(newcomer(&mut senders, 2), Route::Cold);
}

#[test]
fn deferred_tables_go_to_anchored_keys_first_and_once_to_a_key() {
    let mut senders = Senders::new(100);
    senders.deferring = true;
    for key in [key(1), key(2), key(2).anchored(true)] {
        assert_eq!(earn(&mut senders, key), Route::Cold);
    }
    for expected in [vec![(0, key(2))], vec![(1, key(1))], vec![]] {
        senders.grant_earned(1);
        assert_eq!(senders.take_granted(), expected);
    }
}
