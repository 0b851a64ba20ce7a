//! A message's location against its signer's region.

use roadseal::Verdict;
use roadseal_testkit::{Area, Position, Region};

use crate::outcome::*;
use crate::*;

pub const DEGREE: i32 = 10_000_000;

pub fn at(north: i32, east: i32) -> Position {
    (north * DEGREE, east * DEGREE)
}

fn limited_to(region: &Region) -> Chain {
    Chain::new(same, same, |it| it.region(region.clone()))
}

/// Strictly, so that no point passes for being undecidable.
#[track_caller]
fn assert_divides(chain: &Chain, inside: &[Position], outside: &[Position]) {
    let (mut verifier, _) = trusting(builder().strict_regions(true), &[chain.root.certificate()]);
    for (points, outcome) in [(inside, ACCEPTED), (outside, OUTSIDE)] {
        for &point in points {
            expect_of(
                point,
                &one(&mut verifier, &chain.message().location(point).sign()),
                outcome,
            );
        }
    }
}

#[test]
fn a_circle_is_measured_over_the_ellipsoid_to_the_centimetre() {
    // From the radii of curvature at the equator, a = 6,378,137 m and a(1 − e²) = 6,335,439.3 m, a
    // kilometre is 89,831.5 units to the east and 90,436.9 to the north. A unit is a centimetre, and
    // 90,437 of them overshoot by less than a millimetre.
    let (inside, outside) = (
        [(0, 0), (0, 89_831), (-90_436, 0)],
        [(0, 89_832), (-90_438, 0), at(0, 180)],
    );
    let circle = Region::Circle((0, 0), 1000);
    assert_divides(&limited_to(&circle), &inside, &outside);
    assert_divides(
        &Chain::new(|it| it.legacy(), same, |it| it.region(circle)),
        &inside,
        &outside,
    );
    assert_divides(
        &limited_to(&Region::Circle((5, 5), 0)),
        &[(5, 5)],
        &[(5, 6)],
    );
}

#[test]
fn a_circle_reaches_across_the_antimeridian_and_the_pole() {
    let west = -180 * DEGREE;
    assert_divides(
        &limited_to(&Region::Circle(at(0, 180), 1000)),
        &[(0, west + 89_831)],
        &[(0, west + 89_832)],
    );
    // At the pole the radius of curvature is 6,399,593.6 m, so a kilometre is 89,530.3 units.
    let near = |units: i32, east: i32| (90 * DEGREE - units, east * DEGREE);
    assert_divides(
        &limited_to(&Region::Circle(near(40_000, 0), 1000)),
        &[near(49_530, 180)],
        &[near(49_531, 180)],
    );
}

#[test]
fn rectangles_are_a_union_between_parallels_and_meridians() {
    let chain = limited_to(&Region::Rectangles(vec![
        [at(60, 0), at(50, 40)],
        [at(10, 170), at(-10, -170)],
    ]));
    assert_divides(
        &chain,
        &[
            (60 * DEGREE - 1, 20 * DEGREE),
            (50 * DEGREE + 1, 1),
            at(0, 180),
            (0, -170 * DEGREE - 1),
        ],
        &[
            (60 * DEGREE + 1, 20 * DEGREE),
            (50 * DEGREE - 1, 20 * DEGREE),
            (55 * DEGREE, -1),
            (0, -170 * DEGREE + 1),
            at(0, 0),
        ],
    );
}

#[test]
fn a_polygon_has_geodesic_sides_and_takes_in_its_edge_whichever_way_it_winds() {
    let mut corners = vec![at(0, 0), at(0, 40), at(60, 40), at(60, 0)];
    for _ in 0..2 {
        // The northern side rises to about 61.5°, whose tangent is tan 60° / cos 20°.
        assert_divides(
            &limited_to(&Region::Polygon(corners.clone())),
            &[(614_000_000, 20 * DEGREE), at(0, 20), at(30, 0), at(60, 40)],
            &[
                (616_000_000, 20 * DEGREE),
                (-1, 20 * DEGREE),
                (30 * DEGREE, -1),
                at(-30, -160),
            ],
        );
        corners.reverse();
    }
}

#[test]
fn a_polygon_may_be_concave_or_lie_across_the_antimeridian_or_a_pole() {
    let notched = Region::Polygon(vec![at(0, 0), at(0, 4), at(4, 4), at(1, 2), at(4, 0)]);
    assert_divides(
        &limited_to(&notched),
        &[at(1, 1), at(1, 3)],
        &[at(2, 2), at(1, 5)],
    );
    let across = Region::Polygon(vec![at(-1, 179), at(-1, -179), at(1, -179), at(1, 179)]);
    assert_divides(
        &limited_to(&across),
        &[at(0, 180), (0, -1_795_000_000)],
        &[at(0, 178), at(0, 0)],
    );
    let cap = Region::Polygon(vec![at(80, 0), at(80, 120), at(80, -120)]);
    assert_divides(
        &limited_to(&cap),
        &[at(90, 0), at(88, 180)],
        &[at(80, 60), at(-90, 0)],
    );
}

#[test]
fn a_certificate_without_a_region_has_its_issuers() {
    let circle = || Region::Circle((0, 0), 1000);
    for chain in [
        Chain::new(|it| it.region(circle()), same, same),
        Chain::new(same, |it| it.region(circle()), same),
    ] {
        assert_divides(&chain, &[(0, 89_831)], &[(0, 89_832)]);
    }
    assert_divides(&GOOD, &[at(-90, 180)], &[]);
}

#[test]
fn what_cannot_be_decided_passes_with_a_note_unless_regions_are_strict() {
    let circle = limited_to(&Region::Circle((0, 0), 1000));
    let country = limited_to(&Region::Identified(vec![Area::Country(276)]));
    let unknown = (900_000_001, 1_800_000_001);
    for (chain, location) in [
        (&circle, None),
        (&circle, Some(unknown)),
        (&country, Some(at(50, 10))),
    ] {
        let message = chain.message().location(location);
        let record = chain.judge(&message);
        expect_of(location, &record, ACCEPTED);
        assert_mentions(record.detail(), &["region"]);
        expect_of(
            location,
            &chain.judge_with(builder().strict_regions(true), &message),
            UNDECIDABLE,
        );
    }
    // With no region there is nothing to decide.
    expect(
        &GOOD.judge_with(builder().strict_regions(true), &GOOD.message()),
        ACCEPTED,
    );
}

#[test]
fn an_invalid_region_lets_no_message_through() {
    for region in [
        Region::Rectangles(vec![[at(-1, -1), at(1, 1)]]),
        Region::Rectangles(vec![[at(0, -1), at(0, 1)]]),
        Region::Rectangles(vec![[at(1, 0), at(-1, 0)]]),
        Region::Polygon(vec![at(-1, -1), at(1, 3), at(-1, 3), at(1, -1)]),
        Region::Circle((900_000_001, 0), 1000),
    ] {
        let chain = limited_to(&region);
        for location in [None, Some((0, 0))] {
            let record = chain.judge(&chain.message().location(location));
            assert_eq!(
                record.verdict(),
                Verdict::Rejected,
                "{region:?}, {location:?}"
            );
        }
    }
}
