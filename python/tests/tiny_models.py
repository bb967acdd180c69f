"""Checkpoints of the three families with a few random weights. They know no words, but they do tell colours apart."""

import json
import struct
from pathlib import Path

import numpy as np

WIDTH = 16
TOWER = {"hidden_size": WIDTH, "num_attention_heads": 2, "num_hidden_layers": 1}
LETTERS = "abcdefghijklmnopqrstuvwxyz"


def linear(name, outputs=WIDTH, inputs=WIDTH):
    return {f"{name}.weight": (outputs, inputs), f"{name}.bias": (outputs,)}


def norms(*names):
    return {f"{name}.{part}": (WIDTH,) for name in names for part in ("weight", "bias")}


def block(name, attention, *own_norms):
    shapes = norms(*(f"{name}.{norm}" for norm in own_norms))
    for part in [*attention, "mlp.fc1", "mlp.fc2"]:
        shapes |= linear(f"{name}.{part}")
    return shapes


def clip(name):
    attention = [f"self_attn.{part}_proj" for part in ("q", "k", "v", "out")]
    return block(f"{name}.encoder.layers.0", attention, "layer_norm1", "layer_norm2")


def vision(name, places):
    shapes = (
        clip(name) | linear(f"{name}.embeddings.patch_embedding", inputs=3 * 8 * 8) | norms(f"{name}.post_layernorm")
    )
    return shapes | {f"{name}.embeddings.position_embedding.weight": (places, WIDTH)}


def text(name):
    tables = {f"{name}.embeddings.{kind}_embedding.weight": (64, WIDTH) for kind in ("token", "position")}
    return clip(name) | norms(f"{name}.final_layer_norm") | tables


def save(folder, config, shapes, fixed=()):
    random, header, data = np.random.default_rng(0), {}, b""
    for name, shape in shapes.items():
        is_gain = "norm" in name and name.endswith("weight")
        values = np.ones(shape) if is_gain else random.normal(size=shape) / np.sqrt(shape[-1])
        values = np.full(shape, fixed[name]) if name in fixed else values
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": [len(data), len(data) + 4 * values.size]}
        data += values.astype("<f4").tobytes()
    folder.mkdir()
    head = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(struct.pack("<Q", len(head)) + head + data)
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def write(root: Path) -> list[str]:
    towers = {"vision_config": TOWER | {"image_size": 32, "patch_size": 8}, "text_config": TOWER}

    head = "vision_model.head"
    shapes = vision("vision_model", 16) | text("text_model") | linear("text_model.head") | norms(f"{head}.layernorm")
    shapes |= {f"{head}.attention.in_proj_weight": (3 * WIDTH, WIDTH), f"{head}.attention.in_proj_bias": (3 * WIDTH,)}
    shapes |= {f"{head}.probe": (WIDTH,), "logit_scale": (1,), "logit_bias": (1,)}
    for part in ("attention.out_proj", "mlp.fc1", "mlp.fc2"):
        shapes |= linear(f"{head}.{part}")
    siglip = save(root / "siglip", towers | {"model_type": "siglip"}, shapes, {"logit_scale": 0, "logit_bias": -7})
    tokens = {token: at for at, token in enumerate(["</s>", *LETTERS])}
    model = {"type": "BPE", "vocab": tokens, "merges": [], "unk_token": "</s>"}
    (siglip / "tokenizer.json").write_text(json.dumps({"version": "1.0", "model": model}))

    attention = [
        f"attention.{part}" for part in ("attention.query", "attention.key", "attention.value", "output.dense")
    ]
    shapes = block("encoder.layer.0", attention, "norm1", "norm2") | norms("layernorm")
    shapes |= {f"encoder.layer.0.layer_scale{half}.lambda1": (WIDTH,) for half in (1, 2)}
    shapes |= {"embeddings.cls_token": (WIDTH,), "embeddings.position_embeddings": (5, WIDTH)}
    shapes |= linear("embeddings.patch_embeddings.projection", inputs=3 * 2 * 2)
    dino = save(root / "dinov2", TOWER | {"model_type": "dinov2", "patch_size": 2}, shapes)

    shapes = vision("owlvit.vision_model", 17) | text("owlvit.text_model") | linear("owlvit.text_projection")
    shapes |= norms("owlvit.vision_model.pre_layernorm", "layer_norm")
    shapes |= {"owlvit.vision_model.embeddings.class_embedding": (WIDTH,)}
    for part, outputs in {"dense0": WIDTH, "dense1": WIDTH, "dense2": 4}.items():
        shapes |= linear(f"box_head.{part}", outputs)
    for part, outputs in {"dense0": WIDTH, "logit_shift": 1, "logit_scale": 1}.items():
        shapes |= linear(f"class_head.{part}", outputs)
    owl = save(root / "owlvit", towers | {"model_type": "owlvit"}, shapes)
    marks = ["<|startoftext|>", "<|endoftext|>", *LETTERS, *(f"{letter}</w>" for letter in LETTERS)]
    (owl / "vocab.json").write_text(json.dumps({token: at for at, token in enumerate(marks)}))
    (owl / "merges.txt").write_text("#version: 0.2\n")
    return [str(folder) for folder in (siglip, dino, owl)]
