//! Fast, exact verification of IEEE 1609.2 and ETSI TS 103 097 V2X messages.
