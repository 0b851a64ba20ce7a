//! BLS, Boneh-Boyen, ZSS and BGLS signatures on eight curves, and BLS by the Weil pairing.
