//! The table of operations is whole, and says what was published.

use roadseal_lab::operations::{compare, curves, measure};

#[test]
fn every_published_operation_is_measured_beside_its_figure() {
    let operations = measure("bls12-381").unwrap();
    let published = operations.iter().filter(|o| o.published_mcycles.is_some());
    assert_eq!(published.count(), 18);
    let pairing = operations.iter().find(|o| o.name == "pairing").unwrap();
    assert_eq!(pairing.published_mcycles, Some([10.523, 2.584]));
    for operation in &operations {
        assert!(operation.micros > 0.0 && operation.micros.is_finite());
        assert_eq!(operation.cycles.is_some(), cfg!(target_arch = "x86_64"));
    }
}

#[test]
fn the_weil_curve_has_both_pairings_and_no_published_cycles() {
    assert_eq!(curves().last(), Some(&"weil"));
    let operations = measure("weil").unwrap();
    assert_eq!(
        [&operations[0].name, &operations[1].name],
        ["Weil pairing", "Tate pairing"]
    );
    assert!(operations.iter().all(|o| o.published_mcycles.is_none()));
}

/// blst must accept our signatures, or the comparison panics.
#[test]
fn each_curve_has_its_peer() {
    let peers = |curve| Vec::from_iter(compare(curve).iter().map(|c| c.peer));
    assert_eq!(
        peers("bls12-381"),
        ["blst", "blst", "blst", "blst, one at a time"]
    );
    assert_eq!(peers("bn-256"), ["its own pairing"]);
}

#[test]
fn an_unknown_curve_has_no_figures() {
    assert!(measure("p384").is_none() && compare("p384").is_empty());
}
