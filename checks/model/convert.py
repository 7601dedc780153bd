"""Fetches a model of the Llama family and writes it as GGUF, since llama.cpp's own converter needs PyTorch."""

import json
import sys
from pathlib import Path

import gguf  # type: ignore[import-not-found]
import ml_dtypes  # type: ignore[import-not-found]  # noqa: F401 (it gives NumPy the weights' type, bfloat16)
from huggingface_hub import snapshot_download  # type: ignore[import-not-found]
from safetensors.numpy import load_file  # type: ignore[import-not-found]


def write_tokens(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    control_ids = {token["id"] for token in tokenizer["added_tokens"]}
    token_of = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    ids = range(len(token_of))
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([token_of[number] for number in ids])
    writer.add_token_types([gguf.TokenType.CONTROL if own in control_ids else gguf.TokenType.NORMAL for own in ids])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def convert(folder: Path, path: str) -> None:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    writer = gguf.GGUFWriter(path, "llama")
    settings = {
        "num_hidden_layers": writer.add_block_count,
        "max_position_embeddings": writer.add_context_length,
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "rope_theta": writer.add_rope_freq_base,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
    }
    for key, add in settings.items():
        add(config[key])
    write_tokens(writer, folder)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head = config["hidden_size"] // config["num_attention_heads"]
    for name, weights in load_file(folder / "model.safetensors").items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # Transformers rotates the two halves of a head against each other, and llama.cpp rotates neighbours.
            rows = range(len(weights))
            weights = weights[[row - row % head + row % head // 2 + row % 2 * (head // 2) for row in rows]]
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weights.astype("float32"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(Path(snapshot_download(sys.argv[1], allow_patterns=["*.json", "model.safetensors"])), sys.argv[2])
