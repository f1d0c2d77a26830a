"""A sentence-transformers model as one int8 ONNX graph: `python -m infra.embeddings.export KIND MODEL DIR`.

Only this program imports torch, and it runs once per model, so the serving processes stay small.
The graph takes one text with no padding, and includes the model's own pooling and projection.
"""

import json
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_model
from sentence_transformers import CrossEncoder, SentenceTransformer
from tokenizers import normalizers

from infra.embeddings.local_model import CARD, GRAPH, INPUTS, TOKENIZER, Card

SAMPLE = "El pedido sale del almacén antes de las 14:00. Orders ship the same day."


def export_graph(model: Any, output: str, folder: Path) -> None:
    """Write the graph and tokenizer of any sentence-transformers model whose result is under `output`."""
    forward: Callable[..., Any] = lambda ids, types: model(  # noqa: E731
        {"input_ids": ids, "attention_mask": torch.ones_like(ids), "token_type_ids": types}
    )[output]
    traced = torch.nn.Module()
    traced.model, traced.forward = model, forward
    ids = model.tokenizer([SAMPLE], return_tensors="pt")["input_ids"]
    with tempfile.TemporaryDirectory(dir=folder) as scratch, torch.no_grad():
        plain, fused = f"{scratch}/plain.onnx", f"{scratch}/fused.onnx"
        torch.onnx.export(
            traced.eval(),
            (ids, torch.zeros_like(ids)),
            plain,
            input_names=list(INPUTS),
            output_names=[output],
            dynamic_axes={name: {1: "tokens"} for name in INPUTS},
            opset_version=17,
            dynamo=False,
        )
        fusions = FusionOptions("bert")
        # On a processor this fused step is slower than its parts, by a quarter of the whole model's time.
        fusions.enable_skip_layer_norm = fusions.enable_bias_skip_layer_norm = False
        optimised = optimize_model(plain, opt_level=0, optimization_options=fusions)
        optimised.save_model_to_file(fused, use_external_data_format=True)
        quantize_dynamic(
            fused,
            folder / GRAPH,
            per_channel=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    if getattr(model[0], "do_lower_case", False):
        steps = [normalizers.Lowercase(), tokenizer.normalizer]
        tokenizer.normalizer = normalizers.Sequence([step for step in steps if step is not None])
    tokenizer.save(str(folder / TOKENIZER))


def export_embedder(name: str, folder: Path) -> None:
    model = SentenceTransformer(name, device="cpu", model_kwargs={"attn_implementation": "eager"}).float()
    export_graph(model, "sentence_embedding", folder)
    prompts = {key: prompt for key, prompt in model.prompts.items() if prompt}
    default = prompts.get(model.default_prompt_name, "")
    card = Card(
        window=model.max_seq_length,
        query_prompt=prompts.get("query", default),
        passage_prompt=next((prompts[key] for key in ("document", "passage", "corpus") if key in prompts), default),
    )
    (folder / CARD).write_text(json.dumps(asdict(card)))


def export_reranker(name: str, folder: Path) -> None:
    model = CrossEncoder(name, device="cpu", model_kwargs={"attn_implementation": "eager"}).float()
    export_graph(model, "scores", folder)
    (folder / CARD).write_text(json.dumps(asdict(Card(window=model.max_seq_length))))


EXPORTS = {"embedder": export_embedder, "reranker": export_reranker}

if __name__ == "__main__":
    EXPORTS[sys.argv[1]](sys.argv[2], Path(sys.argv[3]))
