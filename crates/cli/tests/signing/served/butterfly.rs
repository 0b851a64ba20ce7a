//! Batches of certificates under butterfly keys.

use super::*;

#[test]
fn a_station_loads_its_own_batches_and_linkage_seeds_revoke_them_from_now_on() {
    for (curve, kind) in [("p256", ""), ("brainpool256", "--explicit")] {
        let desk = Desk::with_pki("");
        for name in ["car", "other"] {
            desk.run(&format!(
                "station init {name} --trust pki/trust --curve {curve}"
            ));
        }
        let written = desk.run(&format!(
            "pki batch pki car/butterfly.json --out batches --periods 2 {kind}"
        ));
        let lines = Vec::from_iter(
            written
                .lines()
                .map(|line| Vec::from_iter(line.split_whitespace())),
        );
        let (both, later) = (
            format!("{} {}", lines[0][0], lines[1][0]),
            lines[1][1].replace("T08", "T12"),
        );
        desk.fails(
            &format!("station load car {both}"),
            1,
            "no trusted authority",
        );
        desk.says(
            &format!("station load other {both} --trust pki/trust"),
            1,
            "not encrypted to this device",
        );
        desk.fails("station load car payload", 1, "no zip file");
        assert!(
            desk.run(&format!("station load car {both} --trust pki/trust"))
                .ends_with("20 tickets valid now, and 20 for later.\n")
        );
        assert!(
            desk.run(&format!("station load car {both}"))
                .starts_with("Added 0 tickets")
        );

        let outcomes =
            || ["".to_owned(), format!("--time {later}")].map(|time| desk.station_outcome(&time));
        assert_eq!(outcomes(), ["accepted"; 2]);
        desk.run("pki batch pki car/butterfly.json --revoke");
        assert_eq!(outcomes(), ["revoked"; 2]);
        desk.fails(
            "pki batch pki car/butterfly.json --out batches",
            2,
            "is revoked",
        );
        desk.fails(
            "pki batch pki other/butterfly.json --out batches --period 1",
            2,
            "is over",
        );
    }
}
