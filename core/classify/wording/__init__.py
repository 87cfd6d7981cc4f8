"""The phrases, in prose and in error codes, that are evidence of each kind of failure."""
