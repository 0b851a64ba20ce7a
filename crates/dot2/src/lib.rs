//! IEEE 1609.2 and ETSI TS 103 097 wire formats as borrowed views.
