"""An httpx2 transport that retries model requests, checks replies and packs failures."""

try:
    import httpx2 as _  # noqa: F401
except ModuleNotFoundError as missing:
    raise ImportError('the HTTP client needs httpx2: pip install "dsh-lifeline[http]"') from missing
