"""The chat model that the settings name."""

import os
from typing import Any

from langchain.chat_models import BaseChatModel
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from agent_service.errors import SetupError

# Each one's address, and what turns its thinking off: thinking is slow, and upsets tool calls.
PROVIDERS: dict[str, tuple[str, dict[str, Any]]] = {
    "qwen": ("https://dashscope.aliyuncs.com/compatible-mode/v1", {"enable_thinking": False}),
    "deepseek": ("https://api.deepseek.com/v1", {"thinking": {"type": "disabled"}}),
    "compatible": ("", {}),
}


def chat_model() -> BaseChatModel:
    provider, _, name = os.environ.get("MODEL", "").partition(":")
    if provider not in PROVIDERS or not name:
        raise SetupError("Set MODEL in .env to qwen:NAME, deepseek:NAME or compatible:NAME.")
    usual_url, extra_body = PROVIDERS[provider]
    url, key = os.environ.get("MODEL_BASE_URL") or usual_url, os.environ.get("MODEL_API_KEY")
    if not url or (usual_url and not key):
        raise SetupError(f"Set {'MODEL_API_KEY' if url else 'MODEL_BASE_URL'} in .env.")
    return ChatOpenAI(
        model=name,
        base_url=url,
        api_key=SecretStr(key or "none"),  # with none at all, it would send OPENAI_API_KEY
        extra_body=extra_body,
        use_responses_api=False,
        temperature=0,
        timeout=60,
    )


def without_key(text: str) -> str:
    """A provider's error may quote the key."""
    key = os.environ.get("MODEL_API_KEY")
    return text.replace(key, "[hidden]") if key else text
