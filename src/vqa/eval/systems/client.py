"""Call an OpenAI-compatible chat endpoint, and outlast its rate limits and passing faults."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from vqa.errors import ModelError

_PASSING = {408, 409, 425, 429, 500, 502, 503, 504, 529}
_LONGEST_WAIT = 300.0  # Seconds. A longer one is a spent quota, and the run can resume later.


def public_url(url: httpx.URL) -> str:
    """Return a URL without the parts that can hold a secret."""
    return str(url.copy_with(userinfo=b"", query=None, fragment=None))


def is_local(url: httpx.URL) -> bool:
    return url.host in {"localhost", "127.0.0.1", "::1"}


@dataclass
class ChatClient:
    url: httpx.URL
    model: str
    key: str = field(repr=False)
    timeout: float
    retries: int
    _options: dict[str, Any] = field(default_factory=lambda: {"temperature": 0})

    def complete(self, content: list[dict[str, Any]]) -> str:
        """Return the reply to one user message."""
        for attempt in range(self.retries + 1):
            wait = min(2.0**attempt, 60.0)
            try:
                response = self._post(content)
            except httpx.RequestError as error:
                timed_out = isinstance(error, httpx.TimeoutException)
                problem = f"no reply in {self.timeout:g} s" if timed_out else f"cannot be reached: {error}"
            else:
                if response.is_success and (text := _reply_text(response)) is not None:
                    return text
                status = "not a chat completion" if response.is_success else f"HTTP {response.status_code}"
                problem = f"{status}: {response.text}"
                if not response.is_success and response.status_code not in _PASSING:
                    break
                wait = _retry_after(response, wait)
                if wait > _LONGEST_WAIT:
                    problem = f"asks to wait {wait:.0f} s, so run again later; {problem}"
                    break
            if attempt < self.retries:
                time.sleep(wait)
        raise ModelError(f"{public_url(self.url)}: {self._without_secrets(problem)}")

    def _post(self, content: list[dict[str, Any]]) -> httpx.Response:
        response = httpx.post(
            self.url,
            json={"model": self.model, "messages": [{"role": "user", "content": content}], **self._options},
            headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
            timeout=self.timeout,
            trust_env=not is_local(self.url),  # Frames for this machine must not go through a proxy.
        )
        if response.status_code == 400 and self._options and "temperature" in response.text:
            self._options = {}  # Reasoning models refuse any temperature but their own.
            return self._post(content)
        return response

    def _without_secrets(self, problem: str) -> str:
        """Return one short line. Servers echo the key that they refuse."""
        for secret in filter(None, [self.key, self.url.password, *self.url.params.values()]):
            problem = problem.replace(secret, "***")
        return "".join(filter(str.isprintable, " ".join(problem.split())[:300]))


def _reply_text(response: httpx.Response) -> str | None:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        content = response.json()["choices"][0]["message"].get("content") or ""
        text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        return text.rpartition("</think>")[2].strip()
    return None


def _retry_after(response: httpx.Response, default: float) -> float:
    """Return the seconds that the server asks for, as a number or as a date."""
    asked = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0.0, float(asked))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(asked).timestamp() - time.time())
    return default
