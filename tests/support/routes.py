"""DSH's two adapters, each pointed at the loopback provider."""

from .harness import QUICK_BUILT_IN_RETRY

SSE = {"Content-Type": "text/event-stream"}


def use_pi_ai(stage, api="openai-completions", **settings):
    """The options with which `stage.harness` then uses `llm-pi-ai`."""
    route = {
        "api": api,
        "baseURL": stage.provider.url,
        "apiKeyEnv": "DEEPSEEK_API_KEY",
        "models": [{"id": "m"}],
        **QUICK_BUILT_IN_RETRY["config"],
    }
    stage.configure({"id": "llm-pi-ai", "config": {"providers": {"local": route}}}, **settings)
    return {"provider": "local", "model": "m"}


def spare_provider(provider):
    """The row for a second provider, `spare`, with the model `m2`."""
    route = {"api": "openai-completions", "baseURL": provider.url, "apiKeyEnv": "DEEPSEEK_API_KEY"}
    return {
        "id": "llm-pi-ai",
        "config": {"providers": {"spare": route | {"models": [{"id": "m2"}]}}},
    }
