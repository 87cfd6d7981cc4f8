"""A model's turn, as each wire format sends it whole and as a stream."""

import json
import re

from attrs import frozen


@frozen
class Says:
    text: str

    @property
    def pieces(self):
        return re.findall(r"\s*\S+", self.text)


@frozen
class Calls:
    name: str
    arguments: dict

    @property
    def text(self):
        return json.dumps(self.arguments)

    @property
    def pieces(self):
        return re.findall(r".{1,5}", self.text)


@frozen
class Stream:
    """Its frames: those before any content, those with content, and the end marks."""

    opening: list
    content: list
    closing: list

    @property
    def frames(self):
        return [*self.opening, *self.content, *self.closing]

    @property
    def first_half(self):
        return [*self.opening, *self.content[: max(len(self.content) // 2, 1)]]


def frame(data, named=False):
    name = f"event: {data['type']}\n" if named else ""
    return f"{name}data: {json.dumps(data)}\n\n".encode()


DONE = b"data: [DONE]\n\n"


class Chat:
    name, path = "chat", "/v1/chat/completions"

    def whole(self, turn, finish=None):
        message = {"role": "assistant", "content": turn.text}
        if isinstance(turn, Calls):
            message |= {"content": None, "tool_calls": [self._call(turn.name, turn.text)]}
        choice = {"message": message, "finish_reason": finish or self._finish(turn)}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        return self._completion("chat.completion", choice) | {"usage": usage}

    def stream(self, turn):
        deltas = [{"content": piece} for piece in turn.pieces]
        if isinstance(turn, Calls):
            more = [{"index": 0, "function": {"arguments": piece}} for piece in turn.pieces]
            deltas = [{"tool_calls": [call]} for call in (self._call(turn.name, ""), *more)]
        opening = [self.chunk({"role": "assistant", "content": ""})]
        closing = [self.chunk({}, self._finish(turn)), DONE]
        return Stream(opening, [*map(self.chunk, deltas)], closing)

    def chunk(self, delta, finish=None, index=0):
        choice = {"delta": delta, "finish_reason": finish, "index": index}
        return frame(self._completion("chat.completion.chunk", choice))

    def error(self, status=503, message="The server is overloaded"):
        kind = {401: "invalid_api_key", 429: "rate_limit_exceeded"}.get(status)
        kind = kind or ("server_error" if status >= 500 else "invalid_request_error")
        return {"error": {"type": kind, "code": kind, "message": message}}

    def error_frame(self, *details):
        return frame(self.error(*details))

    def broken_off(self, turn):
        """A well-formed reply, and the end of a stream, that say that generation has failed."""
        half = Says(turn.text[:5])
        return self.whole(half, "error"), [self.chunk({}, "error"), DONE]

    def has_tool_result(self, body):
        return any(message["role"] == "tool" for message in body["messages"])

    def _finish(self, turn):
        return "tool_calls" if isinstance(turn, Calls) else "stop"

    def _call(self, name, arguments):
        function = {"name": name, "arguments": arguments}
        return {"index": 0, "id": "call_1", "type": "function", "function": function}

    def _completion(self, kind, choice):
        choices = [{"index": 0, **choice}]
        return {"id": "c1", "object": kind, "created": 1, "model": "m", "choices": choices}


class Responses:
    name, path = "responses", "/v1/responses"
    error = Chat.error

    def whole(self, turn):
        return self._response("completed", [self._item(turn, turn.text)])

    def stream(self, turn):
        place = {"output_index": 0, "item_id": "item_1"}
        opening = [
            self._event("created", response=self._response("in_progress", [])),
            self._event("output_item.added", item=self._item(turn, ""), **place),
        ]
        kind = "function_call_arguments"
        if isinstance(turn, Says):
            kind, place = "output_text", place | {"content_index": 0, "logprobs": []}
            opening.append(self._event("content_part.added", part=self._part(""), **place))
        content = [self._event(f"{kind}.delta", delta=piece, **place) for piece in turn.pieces]
        closing = [
            self._event("output_item.done", item=self._item(turn, turn.text), output_index=0),
            self._event("completed", response=self.whole(turn)),
        ]
        return Stream(opening, content, closing)

    def error_frame(self, *details):
        return frame({**self.error(*details)["error"], "type": "error"}, named=True)

    def broken_off(self, turn):
        failed = self._response("failed", []) | {"error": {"code": "server_error", "message": "x"}}
        return failed, [self._event("failed", response=failed)]

    def has_tool_result(self, body):
        items = body["input"] if isinstance(body["input"], list) else []
        return any(item.get("type") == "function_call_output" for item in items)

    def _event(self, kind, **fields):
        return frame({"type": f"response.{kind}", "sequence_number": 0, **fields}, named=True)

    def _part(self, text):
        return {"type": "output_text", "text": text, "annotations": []}

    def _item(self, turn, text):
        item = {"id": "item_1", "status": "completed" if text else "in_progress"}
        if isinstance(turn, Calls):
            call = {"call_id": "call_1", "name": turn.name, "arguments": text}
            return {**item, "type": "function_call", **call}
        content = [self._part(text)] if text else []
        return {**item, "type": "message", "role": "assistant", "content": content}

    def _response(self, status, output):
        identity = {"id": "r1", "object": "response", "created_at": 1, "model": "m"}
        tools = {"tools": [], "tool_choice": "auto", "parallel_tool_calls": True}
        return {**identity, **tools, "status": status, "output": output, "error": None}


class Messages:
    name, path = "messages", "/v1/messages"
    broken_off = None

    def whole(self, turn):
        block = self._block(turn) | (
            {"input": turn.arguments} if isinstance(turn, Calls) else {"text": turn.text}
        )
        return self._message() | {"content": [block], "stop_reason": self._stop(turn)}

    def stream(self, turn):
        is_call = isinstance(turn, Calls)
        kind, key = ("input_json_delta", "partial_json") if is_call else ("text_delta", "text")
        end = {"delta": {"stop_reason": self._stop(turn)}, "usage": {"output_tokens": 1}}
        return Stream(
            [
                self._event("message_start", message=self._message()),
                self._event("content_block_start", index=0, content_block=self._block(turn)),
                self._event("ping"),
            ],
            [
                self._event("content_block_delta", index=0, delta={"type": kind, key: piece})
                for piece in turn.pieces
            ],
            [
                self._event("content_block_stop", index=0),
                self._event("message_delta", **end),
                self._event("message_stop"),
            ],
        )

    def error(self, status=529, message="Overloaded"):
        kinds = {401: "authentication_error", 429: "rate_limit_error", 529: "overloaded_error"}
        kind = kinds.get(status, "api_error" if status >= 500 else "invalid_request_error")
        return {"type": "error", "error": {"type": kind, "message": message}}

    def error_frame(self, *details):
        return frame(self.error(*details), named=True)

    def has_tool_result(self, body):
        return "tool_result" in json.dumps(body["messages"])

    def _event(self, kind, **fields):
        return frame({"type": kind, **fields}, named=True)

    def _stop(self, turn):
        return "tool_use" if isinstance(turn, Calls) else "end_turn"

    def _block(self, turn):
        if isinstance(turn, Calls):
            return {"type": "tool_use", "id": "call_1", "name": turn.name, "input": {}}
        return {"type": "text", "text": ""}

    def _message(self):
        identity = {"id": "m1", "type": "message", "role": "assistant", "model": "m"}
        return {**identity, "content": [], "usage": {"input_tokens": 1, "output_tokens": 1}}


class Gemini:
    name, path = "gemini", "/v1beta/models/m:generateContent"
    broken_off = None

    def whole(self, turn):
        return self._candidate(self._parts(turn, [turn.text]), finishReason="STOP")

    def stream(self, turn):
        content = [self._frame(self._candidate([part])) for part in self._parts(turn, turn.pieces)]
        return Stream([], content, [self._frame(self.whole(Says("")))])

    def error(self, status=503, message="The model is overloaded"):
        kind = {401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED"}.get(status)
        kind = kind or ("UNAVAILABLE" if status >= 500 else "INVALID_ARGUMENT")
        return {"error": {"code": status, "message": message, "status": kind}}

    def error_frame(self, *details):
        """Gemini writes it without framing."""
        return json.dumps(self.error(*details), indent=2).encode() + b"\n"

    def has_tool_result(self, body):
        return "functionResponse" in json.dumps(body["contents"])

    def _frame(self, data):
        return frame(data).replace(b"\n", b"\r\n")

    def _parts(self, turn, texts):
        if isinstance(turn, Calls):
            return [{"functionCall": {"name": turn.name, "args": turn.arguments}}]
        return [{"text": text} for text in texts]

    def _candidate(self, parts, **more):
        usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
        content = {"role": "model", "parts": parts}
        return {"candidates": [{"content": content, **more}], "usageMetadata": usage}


class Embeddings:
    name, path = "embeddings", "/v1/embeddings"
    error, broken_off = Chat.error, None

    def whole(self, turn):
        data = [{"object": "embedding", "index": 0, "embedding": [0.25, 0.5]}]
        return {"object": "list", "model": "m", "data": data}


CHAT, RESPONSES, MESSAGES, GEMINI, EMBEDDINGS = (
    kind() for kind in (Chat, Responses, Messages, Gemini, Embeddings)
)
STREAMING = (CHAT, RESPONSES, MESSAGES, GEMINI)


def format_at(path):
    ends = {"generatecontent": GEMINI, "/messages": MESSAGES, "/responses": RESPONSES}
    ends["/embeddings"] = EMBEDDINGS
    return next((wire for end, wire in ends.items() if end in path.lower()), CHAT)
