"""Turning OpenAI's Whisper weights into the folder that faster-whisper reads.

CTranslate2's own converter needs PyTorch, which is larger than any of these models.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec

FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


def convert(source: Path, target: Path) -> None:
    config, generation, tokenizer = (json.loads((source / name).read_bytes()) for name in FILES[:3])
    weights = _Weights(source / FILES[3])
    sizes = (
        "encoder_layers",
        "encoder_attention_heads",
        "decoder_layers",
        "decoder_attention_heads",
    )
    spec = WhisperSpec(*(config[size] for size in sizes))
    for name, half in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        half.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
        weights.norm(half.layer_norm, f"{name}.layer_norm")
        for index, layer in enumerate(half.layer):
            _fill_layer(layer, weights, f"{name}.layers.{index}")
    weights.linear(spec.encoder.conv1, "encoder.conv1")
    weights.linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    spec.register_vocabulary(_vocabulary(tokenizer))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir(exist_ok=True)
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _fill_layer(layer: Any, weights: "_Weights", name: str) -> None:
    own, ffn = f"{name}.self_attn", layer.ffn
    weights.linear(layer.self_attention.linear[0], *(f"{own}.{part}_proj" for part in "qkv"))
    weights.linear(layer.self_attention.linear[1], f"{own}.out_proj")
    weights.norm(layer.self_attention.layer_norm, f"{own}_layer_norm")
    weights.linear(ffn.linear_0, f"{name}.fc1")
    weights.linear(ffn.linear_1, f"{name}.fc2")
    weights.norm(ffn.layer_norm, f"{name}.final_layer_norm")
    if name.startswith("decoder"):
        cross = f"{name}.encoder_attn"
        weights.linear(layer.attention.linear[0], f"{cross}.q_proj")
        weights.linear(layer.attention.linear[1], f"{cross}.k_proj", f"{cross}.v_proj")
        weights.linear(layer.attention.linear[2], f"{cross}.out_proj")
        weights.norm(layer.attention.layer_norm, f"{cross}_layer_norm")


def _vocabulary(tokenizer: dict[str, Any]) -> list[str]:
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | added
    return sorted(ids, key=ids.get)


class _Weights:
    """A safetensors file of 32-bit floats."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self.index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self.path, self.start = path, file.tell()

    def __getitem__(self, name: str) -> Any:
        entry = self.index[f"model.{name}"]
        start, end = entry["data_offsets"]
        numbers = np.fromfile(self.path, np.float32, (end - start) // 4, offset=self.start + start)
        return numbers.reshape(entry["shape"])

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def linear(self, spec: Any, *names: str) -> None:
        """Several layers become one. Whisper's key projections have no bias."""
        matrices = [self[f"{name}.weight"] for name in names]
        biases = [
            np.zeros(len(matrix), np.float32) if "k_proj" in name else self[f"{name}.bias"]
            for name, matrix in zip(names, matrices, strict=True)
        ]
        spec.weight = np.concatenate(matrices)
        spec.bias = np.concatenate(biases)
