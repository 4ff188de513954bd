"""From a SmolLM model as its makers publish it to llama.cpp's format."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from prosum.transforms.minutes.local.models import FILE

_TYPES = gguf.GGMLQuantizationType
_SPLITTERS = {"smollm3": "smaug-bpe", "llama": "smollm"}  # llama.cpp's names for how words are cut
# The makers' own template puts today's date in every prompt. An empty thought turns reasoning off.
_CHAT = (
    "{% for m in messages %}<|im_start|>{{ m.role + '\\n' }}{% if m.role == 'assistant' %}THOUGHT"
    "{% endif %}{{ m.content + '<|im_end|>\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}THOUGHT{% endif %}"
)
_NO_THOUGHT = "{{ '<think>\\n\\n</think>\\n' }}"
_FOUR_BITS_FROM = 2048  # wide; a narrower model loses too much
_ROWS = 128  # converted at a time, which stay in the cache


def convert(published: Path, folder: Path) -> None:
    config = _json(published / "config.json")
    file = gguf.GGUFWriter(folder / FILE, config["model_type"], use_temp_file=True)
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    file.add_block_count(config["num_hidden_layers"])
    file.add_context_length(config["max_position_embeddings"])
    file.add_embedding_length(config["hidden_size"])
    file.add_feed_forward_length(config["intermediate_size"])
    file.add_head_count(heads["attn_q"])
    file.add_head_count_kv(heads["attn_k"])
    file.add_layer_norm_rms_eps(config["rms_norm_eps"])
    file.add_rope_freq_base(config["rope_theta"])
    file.add_eos_token_id(config["eos_token_id"])
    _add_tokenizer(file, published, _SPLITTERS[config["model_type"]])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, halves in _tensors(published):
        name = names.get_name(name, try_suffixes=(".weight",)) or name
        if count := heads.get(name.split(".")[-2]):  # rotary pairs lie side by side there
            halves = halves.reshape(count, 2, -1, halves.shape[1]).swapaxes(1, 2)
            halves = halves.reshape(-1, halves.shape[-1])
        is_coarse = config["hidden_size"] >= _FOUR_BITS_FROM and name.startswith("blk")
        kind = _TYPES.F32 if halves.ndim == 1 else _TYPES.Q4_0 if is_coarse else _TYPES.Q8_0
        parts = np.array_split(halves, -(-len(halves) // _ROWS))
        widened = ((part.astype(np.uint32) << 16).view(np.float32) for part in parts)
        values = np.concatenate([gguf.quantize(part, kind) for part in widened])
        file.add_tensor(name, values, raw_dtype=kind)
    file.write_header_to_file()
    file.write_kv_data_to_file()
    file.write_tensors_to_file()
    file.close()


def _json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes())


def _tensors(published: Path) -> Iterator[tuple[str, np.ndarray]]:
    """As the bits of their bfloat16 values, a type that NumPy lacks."""
    for path in sorted(published.glob("*.safetensors")):
        for name, tensor in gguf.utility.SafetensorsLocal(path).tensors.items():
            yield name, np.asarray(tensor.mmap_bytes()).view(np.uint16).reshape(tensor.shape)


def _add_tokenizer(file: gguf.GGUFWriter, published: Path, splitter: str) -> None:
    words = _json(published / "tokenizer.json")
    added = {token["content"]: token["id"] for token in words["added_tokens"]}
    ids = words["model"]["vocab"] | added
    tokens = sorted(ids, key=ids.__getitem__)
    file.add_tokenizer_model("gpt2")
    file.add_tokenizer_pre(splitter)
    file.add_add_bos_token(False)
    file.add_token_list(tokens)
    kinds = gguf.TokenType
    file.add_token_types([kinds.CONTROL if token in added else kinds.NORMAL for token in tokens])
    merges = words["model"]["merges"]
    file.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in merges])
    file.add_chat_template(_CHAT.replace("THOUGHT", _NO_THOUGHT * ("<think>" in added)))
