"""The demo: the real harness against a flaky provider on loopback."""
