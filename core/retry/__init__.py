"""When a failed model request is sent again."""
