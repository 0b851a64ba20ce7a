//! Signed V2X messages and captures for roadseal's own tests.
