"""Each SDK's and framework's own retry option, at its best, as the arguments of a `Run`."""

from support.wire import agents, framework_agents
from support.wire.matrix import PROGRESS_TIMEOUT_MS

RETRIES = 5
DELAY_S = 0.001
TIMEOUT_S = PROGRESS_TIMEOUT_MS / 1000
# For limits on a whole reply, which unlike a read timeout must leave a good one the time to end.
DEADLINE_S = 3 * TIMEOUT_S
# A framework sees every error that its SDK does, and need not sleep half a second after it.
_UNDER_A_FRAMEWORK = {"max_retries": 0, "timeout": TIMEOUT_S}


def max_retries(case):
    """openai and anthropic have no setting for the backoff, nor for what is retried."""
    return {"options": {"max_retries": RETRIES, "timeout": TIMEOUT_S}}


def retry_options(case):
    retry = {
        "attempts": RETRIES + 1,
        "initial_delay": DELAY_S,
        "max_delay": DELAY_S,
        "http_status_codes": list(range(200, 600)),
    }
    return {"options": {"retry_options": retry, "timeout": PROGRESS_TIMEOUT_MS}}


def retry_on_model_errors(case):
    """It sits above the parser, so it sees more than pydantic-ai's tenacity transport does."""
    from pydantic_ai import ModelResponse
    from pydantic_ai.capabilities import RetryOnModelErrors

    def is_unfinished(response: ModelResponse) -> bool:
        return response.finish_reason in (None, "error")

    retry = RetryOnModelErrors(
        retry_on=[Exception] if case.is_streamed else [Exception, is_unfinished],
        max_attempts=RETRIES + 1,
        initial_delay=DELAY_S,
    )
    settings = {"first_event_timeout": TIMEOUT_S, "request_timeout": DEADLINE_S}
    return {
        "options": _UNDER_A_FRAMEWORK,
        "agent_options": {"capabilities": [retry], "model_settings": settings},
        "model_options": {"profile": {"openai_chat_streaming_requires_finish_reason": True}},
    }


def model_retry_settings(case):
    from agents import ModelRetrySettings, ModelSettings, RetryDecision

    retry = ModelRetrySettings(
        max_retries=RETRIES,
        policy=lambda _: RetryDecision(retry=True, delay=DELAY_S, approve_unsafe_replay=True),
    )
    settings = ModelSettings(retry=retry, timeout=DEADLINE_S)
    return {"options": _UNDER_A_FRAMEWORK, "agent_options": {"model_settings": settings}}


def model_retry_middleware(case):
    from langchain.agents.middleware import ModelRetryMiddleware

    # By default the last error would come back as the model's answer.
    retry = ModelRetryMiddleware(
        max_retries=RETRIES, retry_on=(Exception,), on_failure="error", initial_delay=DELAY_S
    )
    return {
        "options": _UNDER_A_FRAMEWORK | {"stream_chunk_timeout": TIMEOUT_S},
        "agent_options": {"middleware": [retry]},
    }


PEERS = {
    agents.OpenAIChat: ("max_retries", max_retries),
    agents.OpenAIResponses: ("max_retries", max_retries),
    agents.Anthropic: ("max_retries", max_retries),
    agents.Gemini: ("retry_options", retry_options),
    framework_agents.PydanticAI: ("RetryOnModelErrors", retry_on_model_errors),
    framework_agents.OpenAIAgents: ("ModelRetrySettings", model_retry_settings),
    framework_agents.LangChainOpenAI: ("ModelRetryMiddleware", model_retry_middleware),
    framework_agents.LangChainAnthropic: ("ModelRetryMiddleware", model_retry_middleware),
}
