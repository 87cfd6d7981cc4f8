"""Pure values and rules. Time and ids come in as arguments; effects go out as values."""
