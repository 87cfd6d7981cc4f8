"""Settings of the failure-capsule half."""

from attrs import frozen

from ..user_regex import check_pattern
from .fields import integer, path, strings, switch
from .retry import LONGEST_TIMER_MS

KIB, MIB, GIB = 2**10, 2**20, 2**30


@frozen(kw_only=True)
class CapsuleSettings:
    """Which failures get a capsule, where it goes and what it holds."""

    trigger_on_tool_error: bool = switch(
        True, "Tool errors", "Write a capsule when a tool call fails."
    )
    trigger_on_turn_failure: bool = switch(
        True, "Failed turns", "Write a capsule when a turn fails, is blocked or is interrupted."
    )
    trigger_on_aborted: bool = switch(
        False, "Stopped turns", "Write a capsule when a turn is stopped on purpose."
    )
    trigger_on_agent_error: bool = switch(
        True, "Agent errors", "Write a capsule for an agent error that no failed turn covers."
    )
    trigger_on_shell_exit: bool = switch(
        False, "Failed shell commands", "Write a capsule when a shell command exits non-zero."
    )
    stalled_after_ms: int = integer(
        600_000,
        0,
        LONGEST_TIMER_MS,
        "Stalled retries",
        "Write one capsule when a route has been retried for this long. 0 is off.",
    )
    ignore_tool_error_codes: tuple[str, ...] = strings(
        "Ignored tool error codes", "Tool errors with one of these codes get no capsule."
    )
    output_dir: str = path(
        ".dsh/failure-capsules",
        "Output folder",
        "Relative to the session's folder, or absolute. It may hold ~, $NAME or %NAME%.",
    )
    max_events: int = integer(
        80, 1, 10_000, "Timeline events", "How many events up to the failure a capsule holds."
    )
    max_git_bytes: int = integer(
        512 * KIB, KIB, 16 * MIB, "Git output budget", "Each git output is cut at this size."
    )
    max_source_map_bytes: int = integer(
        4 * MIB, KIB, 64 * MIB, "Source map budget", "A larger source map is not read."
    )
    max_folder_bytes: int = integer(
        GIB,
        KIB,
        2**53 - 1,
        "Folder budget",
        "Past this size, tool errors get no capsule. Nothing is ever deleted.",
    )
    capture_git: bool = switch(
        True, "Git evidence", "Include the commit, the status and the diffs of tracked files."
    )
    capture_plugins: bool = switch(True, "Plugin list", "Include the list of loaded plugins.")
    resolve_source_maps: bool = switch(
        True, "Source maps", "Resolve JavaScript frames through source maps in the workspace."
    )
    read_secret_files: bool = switch(
        True,
        "Secret files",
        "Read the workspace's .env and similar files, only to remove their values from capsules.",
    )
    redact_patterns: tuple[str, ...] = strings(
        "Extra secret patterns",
        "Python regular expressions. Group 1, or else the whole match, is removed.",
        "regular expressions",
        check_pattern,
    )
    redact_allow: tuple[str, ...] = strings(
        "Allowed values", "Exact values that are never redacted."
    )
