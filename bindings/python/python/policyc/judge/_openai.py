"""A judge on any endpoint that speaks OpenAI's chat completions."""

from __future__ import annotations

import os
import threading
from concurrent import futures
from functools import partial
from typing import Any

from ._prompt import SCHEMA, messages, parse_reply
from ._protocol import Answer, Case, logger


class OpenAIJudge:
    """Asks `model`, once a case, and waits `timeout` seconds for the whole reply.

    Without `base_url` the client's own `OPENAI_…` variables apply. With it, only `api_key` is sent, so that a key or a
    header meant for one service does not reach another. `structured=False` is for servers that refuse a JSON schema;
    `options`, such as `temperature`, go into each request.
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
        api_key = api_key or "none"
        headers: dict[str, Any] = {}
        if base_url is not None:
            headers = dict.fromkeys(_headers_from_environment(), openai.omit) | {"Authorization": f"Bearer {api_key}"}
        self._connect = partial(
            openai.OpenAI, base_url=base_url, api_key=api_key, default_headers=headers, timeout=timeout, max_retries=0
        )
        self._timeout = timeout
        self._failures = (openai.OpenAIError, futures.TimeoutError)
        self._request: dict[str, Any] = {"model": model, **options}
        if structured:
            schema = {"name": "risk", "strict": True, "schema": SCHEMA}
            self._request["response_format"] = {"type": "json_schema", "json_schema": schema}
        self.wants_screenshots = send_screenshots

    def review(self, case: Case) -> Answer | None:
        """The model's answer, or `None` after an error, a timeout or a garbled reply."""
        request = {**self._request, "messages": messages(case, screenshots=self.wants_screenshots)}
        try:
            answer = parse_reply(self._complete(request).choices[0].message.content)
        except self._failures as error:
            logger.warning("the judge gave no answer: %s", type(error).__name__)
            return None
        except (AttributeError, LookupError, TypeError, ValueError):
            # The client does not validate what a server sends.
            answer = None
        if answer is None:
            logger.warning("the judge gave no answer: its reply was not a score and a category")
        return answer

    def _complete(self, request: dict[str, Any]) -> Any:
        """The client's timeout starts again with each byte, so the call gets a thread, and a connection to close."""
        completion: futures.Future[Any] = futures.Future()
        with self._connect() as client:
            create = client.chat.completions.create

            def call() -> None:
                try:
                    completion.set_result(create(**request))
                except Exception as error:
                    completion.set_exception(error)

            threading.Thread(target=call, daemon=True).start()
            return completion.result(self._timeout)


def _headers_from_environment() -> list[str]:
    """The names of the headers that the client fills in from its variables, apart from the key's."""
    custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")]
    return ["OpenAI-Organization", "OpenAI-Project", *(name for name in custom if name.lower() != "authorization")]
