"""Downloads a small Llama-shaped model from Hugging Face, and writes it as the GGUF that llama.cpp loads.

llama.cpp's own converter needs PyTorch and is not in its conda package. This one knows only SmolLM2's layout.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import deserialize


def main(model: str, target: Path) -> None:
    def fetch(name: str) -> bytes:
        return Path(hf_hub_download(model, name)).read_bytes()

    config, tokenizer = json.loads(fetch("config.json")), json.loads(fetch("tokenizer.json"))
    layers, heads, kv_heads = (config[f"num_{it}"] for it in ("hidden_layers", "attention_heads", "key_value_heads"))
    draft = target.with_suffix(".part")
    writer = gguf.GGUFWriter(draft, "llama")
    writer.add_block_count(layers)
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if it in special else gguf.TokenType.NORMAL for it in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads(fetch("tokenizer_config.json"))["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    for name, tensor in deserialize(fetch("model.safetensors")):
        if tensor["dtype"] != "BF16":
            sys.exit(f"{name} is {tensor['dtype']}, not BF16")
        # A bfloat16 is the upper half of a float32.
        weights = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
        # Transformers keeps each head's rotary pairs in two halves, and llama.cpp side by side.
        if count := {"q_proj": heads, "k_proj": kv_heads}.get(name.split(".")[-2]):
            weights = weights.reshape(count, 2, -1, config["hidden_size"]).swapaxes(1, 2)
        weights = weights.reshape(tensor["shape"])
        writer.add_tensor(names[name.removesuffix(".weight")] + ".weight", weights.astype("f2" if weights.ndim > 1 else "f4"))

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    draft.rename(target)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
