"""Which failures get a capsule, and what goes into one."""
