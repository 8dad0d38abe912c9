"""A strict stand-in for each provider: it refuses what that provider is documented to refuse."""

import json

from langchain_core.messages import AIMessage, convert_to_messages

from course_utils.errors import MalformedConversation
from course_utils.offline.embeddings import WordEmbeddings
from course_utils.tokens import count_tokens
from tests.mocks import wire
from tests.mocks.minds import obedient
from tests.mocks.server import MockServer, Reply

KEY = "sk-4f9c2b7e1a6d48e3b0c5"
# provider: (base path, key setting, chat model, embedding setting)
PROVIDERS = {
    "qwen": ("/compatible-mode/v1", "DASHSCOPE_API_KEY", "qwen-plus", "compatible"),
    "tongyi": ("/api/v1", "DASHSCOPE_API_KEY", "qwen-plus", "dashscope"),
    "deepseek": ("/v1", "DEEPSEEK_API_KEY", "deepseek-flash", None),
    "openai": ("/v1", "OPENAI_API_KEY", "gpt-4.1-mini", "openai"),
    "compatible": ("/v1", "COURSE_API_KEY", "qwen3:8b", "compatible"),
}
NATIVE_CHAT = "/services/aigc/text-generation/generation"
NATIVE_EMBEDDINGS = "/services/embeddings/text-embedding/text-embedding"
MULTIMODAL = "qwen3.7-plus"  # served natively on another path, which ChatTongyi never takes
THINKING_ONLY = "qwen3-235b-a22b-thinking-2507"
EMBEDDING_MODEL = "text-embedding-v4"
MOST_CALLS = 500  # beyond this, the caller is in an endless loop


class Refused(Exception):
    def __init__(self, message, status=400, code="InvalidParameter"):
        self.details = (status, code, message)


class MockProvider(MockServer):
    """`compatible` behaves as Ollama does: it ignores `tool_choice` and obeys a JSON schema."""

    def __init__(self, provider, mind=obedient):
        super().__init__()
        self.provider, self.mind = provider, mind
        self.base, self.key_setting, self.model, self.embedder = PROVIDERS[provider]
        self.native = provider == "tongyi"
        self.finish = None  # a finish reason to give instead of the natural one
        self.takes_required = True  # older Qwen models do not
        self.tokens_read = None  # a count to report instead of the prompt's own
        self.usage = []  # (input tokens, output tokens) of each chat reply

    def settings(self):
        """Return the settings that point the course at this mock."""
        settings = {
            "COURSE_MODEL": f"{self.provider}:{self.model}",
            "COURSE_BASE_URL": self.origin + self.base,
            "COURSE_EMBEDDINGS": f"{self.embedder}:{EMBEDDING_MODEL}"
            if self.embedder
            else "offline",
            "COURSE_EMBEDDINGS_BASE_URL": self.origin + self.base,
            self.key_setting: KEY,
        }
        return settings | ({"COURSE_API_KEY": KEY} if self.embedder == "compatible" else {})

    def error(self, status, code, message, headers=None):
        return wire.error(self.native, status, code, message, headers)

    def answer(self, request):
        paths = (
            (NATIVE_CHAT, NATIVE_EMBEDDINGS)
            if self.native
            else ("/chat/completions", "/embeddings")
        )
        routes = {self.base + paths[0]: self.chat, self.base + paths[1]: self.embed}
        key = request.headers.get("authorization", "").removeprefix("Bearer ")
        if request.path not in routes:
            return Reply("<h1>404 page not found</h1>", 404)
        if key != KEY:
            return self.error(401, "InvalidApiKey", f"Incorrect API key provided: {key}")
        try:
            return routes[request.path](request)
        except Refused as refusal:
            return self.error(*refusal.details)
        except MalformedConversation as fault:
            return self.error(400, "InvalidParameter", str(fault))

    def chat(self, request):
        body = request.body
        if self.native:
            body = {"model": body["model"], **body["input"], **body["parameters"]}
        self.check(body)
        messages = convert_to_messages(
            [message | {"content": message.get("content") or ""} for message in body["messages"]]
        )
        reply = self.think(messages, body)
        prompt = [*messages, AIMessage(json.dumps(body["tools"]))] if "tools" in body else messages
        tokens = (self.tokens_read or count_tokens(prompt), count_tokens([reply]))
        self.usage.append(tokens)
        encode = wire.native_chat if self.native else wire.openai_chat
        return encode(reply, tokens, request, self.finish)

    def think(self, messages, body):
        tools = body.get("tools", [])
        options = {
            "tools": tools,
            "tool_choice": None if self.provider == "compatible" else body.get("tool_choice"),
            "parallel_tool_calls": body.get(
                "parallel_tool_calls", self.provider not in ("qwen", "tongyi")
            ),
        }
        schema = body.get("response_format", {}).get("json_schema")
        if not schema:
            return self.mind(messages, **options)
        forms = [{"name": schema["name"], "parameters": schema["schema"]}]
        if calls := [each["properties"] for each in schema["schema"].get("anyOf", [])]:
            forms = [{"name": c["name"]["const"], "parameters": c["arguments"]} for c in calls]
        forms = [
            form | {"description": form["parameters"].get("description", "")} for form in forms
        ]
        functions = [{"type": "function", "function": form} for form in forms]
        reply = self.mind(messages, **options | {"tools": tools + functions, "tool_choice": "any"})
        for call in reply.tool_calls:
            if call["name"] in [form["name"] for form in forms]:
                whole = {"name": call["name"], "arguments": call["args"]}
                return AIMessage(json.dumps(whole if calls else call["args"]))
        return reply

    def check(self, body):
        """Rules of the wire. The offline model adds the rules on the order of messages."""
        if len(self.usage) >= MOST_CALLS:
            raise Refused(f"The mock stops after {MOST_CALLS} calls: is this an endless loop?")
        if body["model"] == MULTIMODAL and self.native:
            raise Refused("url error, please check url!")
        if body["model"] not in (self.model, MULTIMODAL, THINKING_ONLY):
            raise Refused(f"The model `{body['model']}` does not exist.", 404, "model_not_found")
        if body.get("tools") == [] or ("tool_choice" in body and "tools" not in body):
            raise Refused("tools must be a non-empty list, and tool_choice needs it")
        choice = body.get("tool_choice", "auto")
        if not isinstance(choice, dict) and choice not in ("auto", "none", "required"):
            raise Refused(f"tool_choice {choice!r} is invalid")
        if self.provider in ("openai", "compatible"):
            return
        if any(isinstance(message.get("content"), list) for message in body["messages"]):
            raise Refused("content must be a string")
        if body.get("response_format", {}).get("type") == "json_schema":
            raise Refused("This response_format type is unavailable now")
        if self.provider == "deepseek":
            thinking = body.get("thinking") != {"type": "disabled"}
        else:
            thinking = body.get("enable_thinking") is not False
            if body["model"] == THINKING_ONLY and not thinking:
                raise Refused("The value of the enable_thinking parameter is restricted to True.")
            if choice == "required" and not self.takes_required:
                raise Refused('tool_choice is one of the strings ["none", "auto"]')
        if thinking and choice not in ("auto", "none"):
            raise Refused("Thinking mode does not support this tool_choice")
        calls = [message for message in body["messages"] if message.get("tool_calls")]
        if thinking and any("reasoning_content" not in message for message in calls):
            raise Refused("The reasoning_content in the thinking mode must be passed back")

    def embed(self, request):
        texts = request.body["input"]["texts"] if self.native else request.body["input"]
        if not all(isinstance(text, str) and text for text in texts):
            raise Refused("contents is neither str nor list of str, or is empty")
        if len(texts) > 10:
            raise Refused("batch size is invalid, it should not be larger than 10")
        if not self.native and request.body.get("encoding_format") != "float":
            raise Refused("encoding_format only supports float")
        # Backwards, since only the numbers promise an order.
        numbered = list(enumerate(WordEmbeddings().embed_documents(texts)))[::-1]
        if self.native:
            items = [{"text_index": index, "embedding": vector} for index, vector in numbered]
            return Reply({"output": {"embeddings": items}, "usage": {"total_tokens": 1}})
        items = [{"index": index, "embedding": vector} for index, vector in numbered]
        return Reply({"object": "list", "data": items, "model": request.body["model"]})
