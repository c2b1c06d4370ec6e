"""Writes SmolLM3-3B as a GGUF file, from its publisher's safetensors.

usage: convert.py WORK_DIR OUTPUT.gguf

llama.cpp's packages come without its converter, which needs PyTorch besides.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  Teaches NumPy the weights' bfloat16.
import numpy as np
from huggingface_hub import snapshot_download
from huggingface_hub.utils import disable_progress_bars
from safetensors import safe_open

REPO = "HuggingFaceTB/SmolLM3-3B"
TEMPLATE = Path(__file__).parents[2] / "internal/process/localmodel/smollm3.jinja"


def add_shape(out: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    out.add_name("SmolLM3-3B")
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_vocab_size(config["vocab_size"])


def add_tokenizer(out: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = (added["content"], gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED)
    texts, kinds = zip(*(tokens[number] for number in range(config["vocab_size"])))
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("llama-bpe")
    out.add_token_list(texts)
    out.add_token_types(kinds)
    out.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
    out.add_chat_template(TEMPLATE.read_text(encoding="utf-8"))


def add_weights(out: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for shard in sorted(folder.glob("*.safetensors")):
        with safe_open(shard, framework="numpy") as tensors:
            for name in tensors.keys():
                print("Converting", name, flush=True)
                weight = tensors.get_tensor(name)
                if heads := rotated.get(name.split(".")[-2]):
                    # llama.cpp rotates neighbouring rows of a head; these weights pair its two halves.
                    weight = weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
                kind = np.float32 if weight.ndim == 1 else np.float16
                out.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weight.astype(kind))


def download(folder: Path) -> None:
    """Resumes an earlier download. The hub's own progress counts files, and two of the four are nearly all of it."""
    disable_progress_bars()
    with ThreadPoolExecutor() as pool:
        job = pool.submit(snapshot_download, REPO, local_dir=folder, allow_patterns=["*.safetensors", "config.json", "tokenizer.json"])
        while wait([job], timeout=2).not_done:
            with suppress(FileNotFoundError):  # A file is renamed once it is whole.
                print(f"Downloaded {sum(file.stat().st_size for file in folder.rglob('*')) / 1e9:.1f} of 6.2 GB", flush=True)
    if error := job.exception():
        sys.exit(f"The download broke off: {error}")


def main(work: str, output: str) -> None:
    folder = Path(work)
    download(folder)
    config = json.loads((folder / "config.json").read_bytes())
    out = gguf.GGUFWriter(output, "smollm3", use_temp_file=True)
    add_shape(out, config)
    add_tokenizer(out, folder, config)
    add_weights(out, folder, config)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    print("Writing", output, flush=True)
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
