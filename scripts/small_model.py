"""Downloads SmolLM2-Instruct (Hugging Face, Apache 2.0), and writes it as GGUF for llama.cpp.

    python scripts/small_model.py FILE [135M|360M|1.7B [Q8_0|Q4_0]]

The smallest can test a protocol on any machine, and is too small to give good answers.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (teaches NumPy the bfloat16 that the weights are in)
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file


def fetched(model: str, name: str) -> dict:
    """Read one of the model's JSON files."""
    return json.loads(Path(hf_hub_download(model, name)).read_bytes())


def describe(writer: gguf.GGUFWriter, config: dict) -> None:
    """Write the model's shape."""
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def add_vocabulary(writer: gguf.GGUFWriter, tokenizer: dict) -> None:
    """Write its tokens."""
    ids, special = tokenizer["model"]["vocab"], {t["content"] for t in tokenizer["added_tokens"]}
    tokens, kinds = sorted(ids, key=ids.get), gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if each in special else kinds.NORMAL for each in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_add_bos_token(value=False)


def add_weights(writer: gguf.GGUFWriter, model: str, config: dict, precision: str) -> None:
    """Write its weights under llama.cpp's names."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head = config["hidden_size"] // config["num_attention_heads"]
    for name, stored in load_file(hf_hub_download(model, "model.safetensors")).items():
        weights = stored.astype(np.float32)
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring rows of a head, and Transformers its two halves.
            rows = np.arange(len(weights)).reshape(-1, 2, head // 2).transpose(0, 2, 1)
            weights = weights[rows.ravel()]
        kind = gguf.GGMLQuantizationType[precision if weights.ndim > 1 else "F32"]
        own_name = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(own_name, gguf.quantize(weights, kind), raw_dtype=kind)


def main(path: str, size: str = "135M", precision: str = "Q8_0") -> None:
    """Write the file."""
    model = f"HuggingFaceTB/SmolLM2-{size}-Instruct"
    writer, config = gguf.GGUFWriter(path, "llama"), fetched(model, "config.json")
    describe(writer, config)
    add_vocabulary(writer, fetched(model, "tokenizer.json"))
    writer.add_chat_template(fetched(model, "tokenizer_config.json")["chat_template"])
    add_weights(writer, model, config, precision)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
