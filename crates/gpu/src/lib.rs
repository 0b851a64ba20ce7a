//! SCRA on OpenCL devices.
