"""A judge on any endpoint that speaks OpenAI's chat completions."""

from __future__ import annotations

import os
from typing import Any

from ._prompt import SCHEMA, messages, parse_reply
from ._protocol import Answer, Case, logger


class OpenAIJudge:
    """Asks `model`, once a case, and waits `timeout` seconds.

    Without `base_url` the client's own `OPENAI_BASE_URL` and `OPENAI_API_KEY` apply. With it, only `api_key` is sent,
    so that a key meant for one service does not reach another. `structured=False` is for servers that refuse a JSON
    schema; `options`, such as `temperature`, go into each request.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        send_screenshots: bool = False,
        timeout: float = 30.0,
        structured: bool = True,
        **options: Any,
    ) -> None:
        try:
            import openai
        except ImportError:
            raise ImportError("the judge needs the `openai` package; install policyc with the `judge` extra") from None
        if api_key is None and base_url is None:
            api_key = os.environ.get("OPENAI_API_KEY")
        # Local servers want no key, but the client insists on one.
        self._client = openai.OpenAI(base_url=base_url, api_key=api_key or "none", timeout=timeout, max_retries=0)
        self._failure = openai.OpenAIError
        self._request: dict[str, Any] = {"model": model, **options}
        if structured:
            schema = {"name": "risk", "strict": True, "schema": SCHEMA}
            self._request["response_format"] = {"type": "json_schema", "json_schema": schema}
        self.wants_screenshots = send_screenshots

    def review(self, case: Case) -> Answer | None:
        """The model's answer, or `None` after an error, a timeout or a garbled reply."""
        request = {**self._request, "messages": messages(case, screenshots=self.wants_screenshots)}
        try:
            answer = parse_reply(self._client.chat.completions.create(**request).choices[0].message.content)
        except self._failure as error:
            logger.warning("the judge gave no answer: %s", type(error).__name__)
            return None
        except (AttributeError, LookupError, TypeError, ValueError):
            # The client does not validate what a server sends.
            answer = None
        if answer is None:
            logger.warning("the judge gave no answer: its reply was not a score and a category")
        return answer
