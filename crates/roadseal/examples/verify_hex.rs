//! Verifies the messages given in hex as arguments:
//!
//! ```text
//! cargo run -p roadseal --example verify_hex -- 038100400380… 038100400380…
//! ```

use roadseal::Verifier;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let messages: Vec<Vec<u8>> = std::env::args()
        .skip(1)
        .map(hex::decode)
        .collect::<Result<_, _>>()?;
    for record in Verifier::new()?.verify(&messages) {
        println!(
            "signature {}, {}: {}",
            record.signature(),
            record.verdict(),
            record.detail()
        );
    }
    Ok(())
}
