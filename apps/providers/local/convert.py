"""Turning SmolLM2's safetensors into the GGUF file that llama.cpp reads."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes
import numpy as np

Q8 = gguf.GGMLQuantizationType.Q8_0


def convert(
    weights: Path, config: dict[str, Any], tokenizer: dict[str, Any], template: str, target: Path
) -> None:
    writer = gguf.GGUFWriter(target, "llama")
    _describe_network(writer, config)
    _describe_tokenizer(writer, config, tokenizer)
    writer.add_chat_template(template)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in _tensors(weights):
        if ".q_proj." in name:
            tensor = _interleaved(tensor, config["num_attention_heads"])
        elif ".k_proj." in name:
            tensor = _interleaved(tensor, config["num_key_value_heads"])
        renamed = names.get_name(name, try_suffixes=[".weight"]) or name
        if tensor.ndim == 1:
            writer.add_tensor(renamed, tensor)
        else:
            writer.add_tensor(renamed, gguf.quantize(tensor, Q8), raw_dtype=Q8)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokenizer(
    writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]
) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _tensors(weights: Path) -> Iterator[tuple[str, Any]]:
    """A safetensors file is the length of an index, the index in JSON, and then the numbers."""
    with weights.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        index = json.loads(file.read(length))
        index.pop("__metadata__", None)
        for name, entry in index.items():
            start, end = entry["data_offsets"]
            file.seek(8 + length + start)
            numbers = np.frombuffer(file.read(end - start), ml_dtypes.bfloat16)
            yield name, numbers.astype(np.float32).reshape(entry["shape"])


def _interleaved(rows: Any, heads: int) -> Any:
    """llama.cpp rotates neighbouring rows of a head, where the original rotates its two halves."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)
