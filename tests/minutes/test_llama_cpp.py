"""The protocol, against a real llama.cpp server on loopback and the smallest chat model."""

import json
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pytest

from benchmarks.servers import free_port
from prosum.transforms.minutes import prompts
from prosum.transforms.minutes.server import Server, TooLong

pytestmark = pytest.mark.heavy
CONTEXT = 512


def converted(path):
    """SmolLM2-135M-Instruct in llama.cpp's own format, which the hub's makers do not offer."""
    import gguf
    from huggingface_hub import hf_hub_download
    from safetensors import deserialize

    def read(name):
        return Path(hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", name)).read_bytes()

    config, words = json.loads(read("config.json")), json.loads(read("tokenizer.json"))
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    file = gguf.GGUFWriter(path, "llama")
    file.add_block_count(config["num_hidden_layers"])
    file.add_context_length(config["max_position_embeddings"])
    file.add_embedding_length(config["hidden_size"])
    file.add_feed_forward_length(config["intermediate_size"])
    file.add_head_count(heads["attn_q"])
    file.add_head_count_kv(heads["attn_k"])
    file.add_layer_norm_rms_eps(config["rms_norm_eps"])
    file.add_rope_freq_base(config["rope_theta"])
    file.add_tokenizer_model("gpt2")
    file.add_tokenizer_pre("smollm")
    tokens = sorted(words["model"]["vocab"], key=words["model"]["vocab"].get)
    special = {token["content"] for token in words["added_tokens"]}
    file.add_token_list(tokens)
    file.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    file.add_token_merges(
        [m if isinstance(m, str) else " ".join(m) for m in words["model"]["merges"]]
    )
    file.add_eos_token_id(config["eos_token_id"])
    file.add_chat_template(json.loads(read("tokenizer_config.json"))["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in deserialize(read("model.safetensors")):
        halves = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
        values = (halves.astype(np.uint32) << 16).view(np.float32)  # from bfloat16
        name = names.get_name(name, try_suffixes=(".weight",))
        if count := heads.get(name.split(".")[-2]):  # rotary pairs lie side by side there
            values = (
                values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
            )
        file.add_tensor(name, values.astype(np.float16) if values.ndim > 1 else values)
    file.write_header_to_file()
    file.write_kv_data_to_file()
    file.write_tensors_to_file()
    file.close()
    return path


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    if not shutil.which("llama-server"):
        pytest.skip("llama.cpp is not installed")
    model, port = converted(tmp_path_factory.mktemp("model") / "smol.gguf"), free_port()
    options = f"--host 127.0.0.1 --port {port} -c {CONTEXT} -np 1 -t 1 --temp 0 --api-key secret"
    with subprocess.Popen(
        ["llama-server", "-m", model, *options.split()], stderr=subprocess.DEVNULL
    ) as process:
        for _ in range(600):
            with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/health"):
                break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/v1"
        process.terminate()


def test_the_server_names_its_model_follows_the_schema_and_says_when_it_is_full(
    address, monkeypatch
):
    server = Server(address, None)
    with pytest.raises(Exception, match="set PROSUM_WRITER_KEY"):
        server.ask("Answer in JSON.", "Hello.", prompts.JOINED)
    monkeypatch.setenv("PROSUM_WRITER_KEY", "secret")

    # So small a model would never stop by itself.
    schema = json.loads(
        json.dumps(prompts.MINUTES)
        .replace('"type": "array"', '"type": "array", "minItems": 1, "maxItems": 1')
        .replace('"type": "string"', '"maxLength": 30, "type": "string"')
        .replace('"type": ["string"', '"maxLength": 10, "type": ["string"')
    )
    reply = server.ask("Write the minutes, in JSON.", "1 Ana: We ship on Friday.", schema)
    assert reply.keys() == {"lines", "overview"} and reply["lines"][0]["kind"] in prompts.KINDS
    assert "smol" in server.model and server.tokens_in > 10 and server.tokens_out > 10

    with pytest.raises(TooLong):
        server.ask("Write the minutes.", "1 Ana: We ship on Friday.\n" * CONTEXT, prompts.MINUTES)
