"""An OpenAI-compatible endpoint."""

import json
import os
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any
from urllib.parse import quote_plus, urlsplit

from rt_widgets.chat import arguments
from rt_widgets.chat.pace import Pace
from rt_widgets.chat.replies import (
    CallError,
    Cost,
    Reply,
    completion,
    error_message,
    retry_after,
)
from rt_widgets.core.errors import StudyError, brief
from rt_widgets.core.items import Message
from rt_widgets.core.text import checked_text, digest

if TYPE_CHECKING:
    import openai


LONGEST_WAIT = 120.0
BACKOFF = (1.0, 3.0, 9.0, 27.0)
"""Seconds to wait after each 429 in a row that names no time of its own."""

_COMPLETION_TOKENS = 256
"""Without a limit, `/completions` stops after 16."""

_OPENAI = "https://api.openai.com/v1"
_WRONG_SETUP = re.compile(
    r"model_not_found|invalid model|unknown model|not a valid model|model .{0,80}(not found|not "
    r"exist)|unsupported.(parameter|value)|unrecognized request argument|insufficient_quota"
    r"|(invalid|incorrect|missing).api.key|api.key.(is.)?(not.valid|invalid)",
    re.IGNORECASE,
)


class Model:
    """An OpenAI-compatible chat endpoint. Call it with a list of messages to get its reply.

    Args:
        name: The model's name on that server.
        base_url: Such as `http://localhost:11434/v1`. By default `OPENAI_BASE_URL`, or OpenAI.
        api_key: `OPENAI_API_KEY` stands in for it only at that default address.
        **settings: `timeout` in seconds (120), `requests_per_minute`, and any argument of a chat
            completion, such as `temperature`, `max_completion_tokens` or `extra_body`. Only what
            is given is sent.
    """

    def __init__(
        self, name: str, base_url: str | None = None, api_key: str | None = None, **settings: Any
    ) -> None:
        if not isinstance(name, str) or not name.strip():
            raise StudyError(f"A model's name is text, such as 'llama3.2', not {brief(name)}.")
        home = (os.environ.get("OPENAI_BASE_URL") or _OPENAI).rstrip("/")
        self.name = checked_text(name, "A model's name").strip()
        self.base_url = arguments.address(home if base_url is None else base_url)
        self._at_home = urlsplit(self.base_url)[:2] == urlsplit(home)[:2]
        if api_key is None and self._at_home:
            api_key = os.environ.get("OPENAI_API_KEY")
        self._key = arguments.secret(api_key or "", "`api_key`")
        settings = {key: value for key, value in settings.items() if value is not None}
        self._headers = arguments.headers(settings.get("extra_headers", {}))
        self._timeout = arguments.positive(settings, "timeout", 120)
        self._pace = Pace(60 / arguments.positive(settings, "requests_per_minute", float("inf")))
        self._settings = arguments.request_settings(settings)
        self._has_answered = False

    def __repr__(self) -> str:
        return f"<Model {self.name!r} at {self.base_url}>"

    def __call__(self, messages: Sequence[Message]) -> str:
        if isinstance(messages, str):
            raise StudyError("Give a list of messages: [{'role': 'user', 'content': '…'}].")
        reply = self._ask(list(messages), threading.Event())
        if reply.fault:
            raise CallError(f"{self.name}: {reply.problem}")
        return reply.text

    @property
    def _fingerprint(self) -> str:
        settings = {key: value for key, value in self._settings.items() if key != "extra_query"}
        return digest(self.name, self.base_url, settings)

    @cached_property
    def _client(self) -> "openai.OpenAI":
        import openai

        # The package adds these from the environment, where they are meant for the default host.
        lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
        ambient = ["OpenAI-Organization", "OpenAI-Project", *(x.split(":")[0] for x in lines)]
        key = self._key.get_secret_value() or "none"
        headers: dict[str, Any] = {}
        if not self._at_home:
            headers = {name.strip(): openai.Omit() for name in ambient if name.strip()}
            headers = {name: no for name, no in headers.items() if name.lower() != "authorization"}
            headers["Authorization"] = f"Bearer {key}"
        headers |= {name: value.get_secret_value() for name, value in self._headers.items()}
        return openai.OpenAI(
            base_url=self.base_url,
            api_key=key,
            default_headers=headers,
            timeout=openai.Timeout(self._timeout, connect=min(self._timeout, 5)),
            max_retries=0,  # Its retries would multiply ours, uncounted.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def _ask(self, messages: list[Message], stop: threading.Event) -> Reply:
        create = self._client.chat.completions.with_raw_response.create
        body: dict[str, Any] = {"model": self.name, "messages": messages, **self._settings}
        return self._paced(lambda: create(**body).http_response.text, stop)

    def _complete(self, prompt: str, ends: list[str]) -> Reply:
        """The text that follows `prompt`, up to any of `ends`."""
        body = {"model": self.name, "prompt": prompt, "stop": ends, **self._settings}
        query = body.pop("extra_query", {})
        body |= body.pop("extra_body", {})
        body.setdefault("max_tokens", body.pop("max_completion_tokens", _COMPLETION_TOKENS))
        post = partial(self._client.post, body=body, options={"params": query})
        return self._paced(lambda: post("/completions", cast_to=str), threading.Event())

    def _paced(self, send: Callable[[], str], stop: threading.Event) -> Reply:
        """One answer. A rate limit is waited out, for as long as any request gets through."""
        cost, refusals, served = Cost(), 0, self._pace.served
        while True:
            self._pace.take_turn(stop)
            status, reply = self._request(send)
            cost += reply.cost
            if status != 429:
                self._pace.served += 1
                return replace(reply, cost=cost)
            refusals = refusals + 1 if served == self._pace.served else 1
            served = self._pace.served
            if refusals > len(BACKOFF) or reply.fault == "closed":
                return replace(reply, fault="closed", cost=cost, wait=0)
            self._pace.hold(reply.wait or BACKOFF[refusals - 1])

    def _request(self, send: Callable[[], str]) -> tuple[int | None, Reply]:
        import openai

        try:
            body, refused = send(), None
        except openai.APIStatusError as error:
            body, refused = error.response.text, error.response
        except openai.APIConnectionError as error:
            cause = type(error.__cause__).__name__
            if cause.startswith("Connect"):
                problem = f"{self.base_url} cannot be reached."
                return None, Reply(fault="closed", problem=problem, wait=BACKOFF[0])
            late = isinstance(error, openai.APITimeoutError)
            what = f"timed out after {self._timeout:g} s" if late else f"broke off ({cause})"
            return None, Reply(fault="server", problem=f"The call {what}.", wait=BACKOFF[0])
        except OverflowError:  # From the package's own reading of `Retry-After`.
            problem = "The server's response names an impossible time."
            return None, Reply(fault="server", problem=problem, wait=BACKOFF[0])
        if refused is not None:  # Raised out here, or a traceback would quote the key.
            return refused.status_code, self._refusal(refused.status_code, body, refused.headers)
        reply, self._has_answered = completion(body), True
        # A short key is a placeholder, such as `ollama`, and may be a word of the answer.
        text = self._hidden(reply.text, 8)
        return 200, replace(reply, text=text[:500] if reply.fault == "server" else text)

    def _refusal(self, status: int, body: str, headers: Mapping[str, str]) -> Reply:
        """Raises if every other request would fare the same."""
        said = f"HTTP {status}: {error_message(self._hidden(body, 1))}"
        about_the_text = re.search("moderation|flagged", body, re.IGNORECASE)
        if status == 401:  # Servers quote part of the key here.
            how = "Check `api_key`" if self._key.get_secret_value() else "Pass `api_key`"
            raise StudyError(f"{self!r} needs a valid API key (HTTP 401). {how}.")
        if (
            status < 400
            or status in (402, 404, 405)
            or (status == 403 and not about_the_text)
            or (status in (400, 422) and not self._has_answered and _WRONG_SETUP.search(body))
            or (status == 429 and "insufficient_quota" in body)
        ):
            raise StudyError(
                f"{self!r} cannot be used. {said} Check the model's name, `base_url` (most end "
                "in /v1), the key and its credit, and the settings."
            )
        if status < 500 and status not in (408, 409, 429):
            return Reply(fault="request", problem=said)
        if (wait := retry_after(headers)) > LONGEST_WAIT:
            return Reply(fault="closed", problem=f"{said} It asks for a wait of {wait:,.0f} s.")
        return Reply(fault="server", problem=said, wait=wait or BACKOFF[0] * (status != 429))

    def _hidden(self, text: str, shortest: int) -> str:
        for secret in (self._key, *self._headers.values()):
            value = secret.get_secret_value().removeprefix("Bearer ")
            if len(value) >= shortest:
                for form in (value, json.dumps(value)[1:-1], value.replace("/", r"\/")):
                    text = text.replace(form, "[key]")
        for value in map(str, self._settings.get("extra_query", {}).values()):
            if len(value) >= 8:  # It may be a key.
                text = text.replace(value, "[key]").replace(quote_plus(value), "[key]")
        return text
