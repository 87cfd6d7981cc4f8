"""DeepSeek Harness: the relay plugin, the Python side that it starts, and its installer."""
