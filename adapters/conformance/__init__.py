"""The conformance vectors and their runner. See docs/spec/conformance.md."""
