"""A DSH home and a git workspace that touch nothing of the user's, and no outside server."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

# DSH's own retries take up to 15 s. One quick one shows that they go first.
QUICK_BUILT_IN_RETRY = {
    "id": "llm-deepseek",
    "config": {
        "retryPolicy": {
            "mode": "normal",
            "maxRetries": 1,
            "backoff": {"initialDelayMs": 5, "maxDelayMs": 10},
        }
    },
}


def offline_environment(home: Path, provider_url: str) -> dict[str, str]:
    return {
        "DSH_HOME": str(home),
        "DSH_TELEMETRY_DISABLED": "1",
        "DSH_TELEMETRY_MODE": "DISABLED",
        "DEEPSEEK_API_KEY": "dummy-key-for-loopback",
        "DEEPSEEK_BASE_URL": provider_url,
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }


def commit_workspace(workspace: Path, files: Mapping[str, str]) -> None:
    workspace.mkdir(parents=True)
    for name, text in files.items():
        (workspace / name).write_text(text, encoding="utf-8")
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    git = ["git", "-c", "user.name=demo", "-c", "user.email=demo@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "--message=Start"]):
        subprocess.run(
            git + command, cwd=workspace, env=environment, check=True, capture_output=True
        )
