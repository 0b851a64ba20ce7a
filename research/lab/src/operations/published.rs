//! The figures of Baee, Simpson, Boyen, Foo and Pieprzyk, "On the Efficiency of Pairing-Based
//! Authentication for Connected Vehicles: Time is Not on Our Side!". They measured RELIC.

use roadseal_pairing::Curve;

/// The processors on which the published figures were measured.
pub const PUBLISHED_ON: [&str; 2] = ["Core 2 Duo T6570, 2.10 GHz", "Core i7-6600U, 2.60 GHz"];

/// Millions of cycles on each processor, and what to know before comparing them with ours.
pub(super) fn find(operation: &str, curve: Curve) -> Option<([f64; 2], Option<&'static str>)> {
    let column = CURVES.iter().position(|&listed| listed == curve)?;
    let (_, row) = MCYCLES.iter().find(|(name, _)| *name == operation)?;
    let note = match operation {
        "BB sign" | "BB verify" => Some("RELIC's BB has one secret and no t, as our ZSS has"),
        "ZSS sign" | "ZSS verify" => Some("RELIC's ZSS has signatures in G2 and keys in G1"),
        "BLS verify" => Some("ours prepares the key's lines beforehand"),
        "BGLS verify, n = 50" => {
            Some("published as a sum of the two rows above; ours has known keys")
        }
        _ => None,
    };
    Some((row[column], note))
}

/// Milliseconds for a pairing on the faster processor.
pub fn pairing_ms(curve: &str) -> Option<f64> {
    find("pairing", Curve::from_name(curve)?).map(|([_, mcycles], _)| mcycles / 2.6)
}

const CURVES: [Curve; 7] = [
    Curve::Bls12_381,
    Curve::Bn382,
    Curve::Bls12_446,
    Curve::Bn446,
    Curve::Bls12_455,
    Curve::Bls12_638,
    Curve::Bn638,
];

#[rustfmt::skip]
const MCYCLES: [(&str, [[f64; 2]; 7]); 18] = [
    ("G1 mult, any point", [
        [1.556, 0.3412], [2.263, 0.4692], [2.06, 0.4735], [2.989, 0.6917],
        [2.424, 0.6275], [4.15, 1.201], [6.134, 1.746],
    ]),
    ("G1 mult, generator", [
        [0.8026, 0.185], [1.173, 0.267], [1.082, 0.2717], [1.601, 0.4008],
        [1.334, 0.3543], [2.318, 0.7007], [3.465, 1.027],
    ]),
    ("hash to G1", [
        [1.957, 0.4562], [1.257, 0.3166], [2.416, 0.6556], [1.525, 0.4352],
        [2.953, 0.848], [5.105, 1.611], [3.575, 1.119],
    ]),
    ("G2 mult, any point", [
        [3.201, 0.8648], [4.78, 1.285], [4.282, 1.285], [7.676, 1.992],
        [5.222, 1.622], [9.649, 3.215], [15.691, 4.968],
    ]),
    ("G2 mult, generator", [
        [1.926, 0.5059], [2.859, 0.7511], [2.653, 0.7595], [4.592, 1.168],
        [3.136, 0.9754], [5.703, 1.921], [9.477, 2.944],
    ]),
    ("hash to G2", [
        [3.191, 0.8211], [2.624, 0.671], [4.242, 1.188], [3.657, 0.9231],
        [4.908, 1.452], [15.147, 5.009], [11.097, 3.462],
    ]),
    ("GT power", [
        [5.565, 1.364], [8.118, 2.046], [7.341, 1.966], [13.938, 3.371],
        [8.398, 2.477], [14.844, 4.876], [25.374, 7.519],
    ]),
    ("pairing", [
        [10.523, 2.584], [11.511, 2.924], [13.593, 3.752], [19.921, 4.701],
        [14.755, 4.377], [25.395, 8.264], [36.274, 10.458],
    ]),
    ("product of 2 pairings", [
        [13.324, 3.356], [16.01, 4.09], [17.737, 4.913], [26.996, 6.471],
        [19.321, 5.782], [33.574, 11.059], [50.562, 14.822],
    ]),
    ("BLS sign", [
        [4.069, 0.9239], [4.081, 0.8814], [5.355, 1.374], [4.81, 1.167],
        [7.323, 2.049], [9.037, 2.757], [11.064, 3.275],
    ]),
    ("BLS verify", [
        [15.486, 3.896], [17.186, 4.397], [20.579, 5.761], [28.298, 6.673],
        [23.584, 7.169], [37.355, 12.262], [53.865, 16.219],
    ]),
    ("BB sign", [
        [1.855, 0.2525], [2.125, 0.3545], [2.008, 0.3404], [2.581, 0.4771],
        [2.322, 0.423], [3.514, 0.8112], [4.439, 1.097],
    ]),
    ("BB verify", [
        [13.405, 3.4], [14.172, 3.645], [17.764, 4.918], [23.997, 5.637],
        [19.754, 5.842], [33.431, 11.169], [43.954, 12.833],
    ]),
    ("ZSS sign", [
        [2.817, 0.5633], [4.382, 0.8728], [3.531, 0.8581], [6.191, 1.309],
        [4.4, 1.047], [6.936, 1.992], [11.507, 3.103],
    ]),
    ("ZSS verify", [
        [11.073, 2.78], [12.723, 3.229], [14.541, 4.017], [21.469, 4.933],
        [16.131, 4.759], [27.122, 8.904], [38.589, 11.06],
    ]),
    ("BGLS: 50 hashes", [
        [97.85, 22.81], [62.8, 15.83], [120.8, 32.78], [76.25, 21.76],
        [147.65, 42.4], [255.25, 80.55], [178.75, 55.95],
    ]),
    ("BGLS: product of 51", [
        [166.07, 44.544], [242.77, 63.628], [227.42, 66.38], [395.73, 99.058],
        [258.71, 78.381], [455.24, 153.29], [766.14, 240.97],
    ]),
    ("BGLS verify, n = 50", [
        [263.92, 67.354], [305.57, 79.458], [348.22, 99.16], [471.98, 120.81],
        [406.36, 120.78], [710.49, 233.84], [944.89, 296.92],
    ]),
];
