//! Many ECDSA verifications at once, one per SIMD lane.
