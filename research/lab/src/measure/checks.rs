//! The forgeries that a scheme must refuse before it is timed.
//!
//! They catch a slip in an implementation. They prove nothing about a design.

use roadseal_schemes::{Scheme, Signed};

use super::{Error, require};

/// `good` is signed under `key`. If there is an `other_key`, the signature must not hold under that.
pub fn refuses_forgeries(
    scheme: &dyn Scheme,
    key: &[u8],
    other_key: Option<&[u8]>,
    good: Signed,
) -> Result<(), Error> {
    let mut verifier = scheme.verifier();
    let good = Signed {
        sender: verifier.add_sender(key)?,
        ..good
    };
    require(verifier.verify(good), "a good signature was refused")?;

    let flipped = |place: usize| {
        let mut message = good.message.to_vec();
        message[place] ^= 1;
        message
    };
    let length = good.message.len();
    let changed = [
        flipped(0),
        flipped(length / 2),
        flipped(length - 1),
        good.message[..length - 1].into(),
        [good.message, &[0]].concat(),
    ];
    let zeros = vec![0; good.signature.len()];
    let mut forgeries = Vec::from_iter(
        changed
            .iter()
            .map(|message| (Signed { message, ..good }, "a changed message was accepted")),
    );
    let signatures = [
        (&[][..], "an empty signature was accepted"),
        (
            &good.signature[..good.signature.len() / 2],
            "half a signature was accepted",
        ),
        (&zeros, "a signature of zeros was accepted"),
    ];
    forgeries.extend(signatures.map(|(signature, fault)| (Signed { signature, ..good }, fault)));
    if let Some(key) = other_key {
        let sender = verifier.add_sender(key)?;
        forgeries.push((
            Signed { sender, ..good },
            "a signature was accepted under another key",
        ));
    }

    for (forgery, fault) in forgeries {
        require(!verifier.verify(forgery), fault)?;
        let verdicts = verifier.verify_batch(&[good, forgery, good]);
        require(
            verdicts.is_none_or(|verdicts| verdicts == [true, false, true]),
            "a batch did not find its one forgery",
        )?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use roadseal_schemes::{Claims, Own, Proposal, Secures};
    use sha2::{Digest, Sha256};

    use super::*;

    /// A hash of the key and the message, with one slip.
    struct Flawed(&'static str);

    impl Proposal for Flawed {
        type SigningKey = Vec<u8>;
        type VerifyingKey = Vec<u8>;

        fn claims(&self) -> Claims {
            Claims::new("flawed", Secures::Signature)
        }

        fn generate(&self) -> Result<(Vec<u8>, Vec<u8>), roadseal_schemes::Error> {
            unreachable!("the test has its keys")
        }

        fn signing_key(&self, secret: &[u8]) -> Option<Vec<u8>> {
            Some(secret.into())
        }

        fn verifying_key(&self, public: &[u8]) -> Option<Vec<u8>> {
            Some(public.into())
        }

        fn sign(
            &self,
            key: &mut Vec<u8>,
            message: &[u8],
        ) -> Result<Vec<u8>, roadseal_schemes::Error> {
            let key = if self.0 == "no key" { &[][..] } else { key };
            let message = if self.0 == "one block" {
                &message[..64]
            } else {
                message
            };
            Ok(Sha256::digest([key, message].concat()).to_vec())
        }

        fn verify(&self, key: &Vec<u8>, message: &[u8], signature: &[u8]) -> bool {
            let tag = self.sign(&mut key.clone(), message).unwrap();
            match self.0 {
                "never" => false,
                "prefix" => tag.starts_with(signature),
                _ => tag == signature,
            }
        }

        fn verify_batch(&self, batch: &[(&Vec<u8>, &[u8], &[u8])]) -> Option<Vec<bool>> {
            match self.0 {
                "blind batch" => Some(vec![true; batch.len()]),
                "short batch" => Some(vec![true]),
                _ => None,
            }
        }
    }

    #[test]
    fn each_slip_is_named() {
        let batch = "a batch did not find its one forgery";
        for (slip, fault) in [
            ("none", None),
            ("never", Some("a good signature was refused")),
            ("one block", Some("a changed message was accepted")),
            ("prefix", Some("an empty signature was accepted")),
            ("no key", Some("a signature was accepted under another key")),
            ("blind batch", Some(batch)),
            ("short batch", Some(batch)),
        ] {
            let message = &[7; 300];
            let signature = &Flawed(slip).sign(&mut vec![1], message).unwrap();
            let (scheme, sender) = (Own::new(Flawed(slip)).unwrap(), 0);
            let found = refuses_forgeries(
                &scheme,
                &[1],
                Some(&[2]),
                Signed {
                    sender,
                    message,
                    signature,
                },
            );
            let fault = fault.map(|fault| format!("wrong verdict: {fault}"));
            assert_eq!(found.err().map(|error| error.to_string()), fault);
        }
    }
}
