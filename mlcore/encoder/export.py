"""Derive an encoder's serving files. Run as a child process, so that serving never loads torch."""

import gc
import sys
import warnings
from pathlib import Path

import onnx
import torch
from onnxruntime.transformers.optimizer import optimize_model

from mlcore.encoder.folder import GRAPH, TOKENIZER, read_description
from mlcore.encoder.network import Network, hush_transformers, load_windower
from mlcore.encoder.overflow import write_trial
from mlcore.encoder.quantise import channel_ranges, quantise
from mlcore.encoder.weights import load_network
from mlcore.encoder.windows import Batch, by_token_budget, collate
from mlcore.text.folding import fold

AXES = {
    "ids": {0: "window", 1: "token"},
    "mask": {0: "window", 1: "token"},
    "pool": {0: "window", 1: "sentence", 2: "token"},
    "vectors": {0: "window", 1: "sentence"},
    "logits": {0: "window", 1: "sentence"},
}


def export(folder: Path, base: Path, target: Path, *, int8: bool) -> None:
    """Each step hands the next a file, since each holds several copies of the weights."""
    network = load_network(folder, base)
    windower = load_windower(network.architecture)
    windower.tokenizer.save(str(target / TOKENIZER))
    texts = [fold(text).text for text in read_description(folder).calibration]
    windows = [window for document in windower.documents(texts) for window in document.windows]
    config, graph = network.body.config, target / GRAPH
    _trace(network, collate(windows[:4]), graph)
    del network
    gc.collect()
    _fuse(graph, config.num_attention_heads, config.hidden_size)
    gc.collect()
    batches = map(collate, by_token_budget(windows, lambda window: [window], 256))
    ranges = channel_ranges(graph, batches) if int8 else {}
    model = onnx.load(graph)
    if ranges:
        quantise(model, ranges)
    _save(model, graph)
    write_trial(target)


def _trace(network: Network, sample: Batch, graph: Path) -> None:
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            network,
            tuple(map(torch.from_numpy, (sample.ids, sample.mask, sample.pool))),
            graph,
            input_names=list(AXES)[:3],
            output_names=list(AXES)[3:],
            dynamic_axes=AXES,
            opset_version=17,
            dynamo=False,
        )


def _fuse(graph: Path, heads: int, width: int) -> None:
    fused = optimize_model(str(graph), num_heads=heads, hidden_size=width, opt_level=0)
    fused.topological_sort()
    _save(fused.model, graph)


def _save(model: onnx.ModelProto, graph: Path) -> None:
    # Weights in a file of their own are mapped, not read, so unused words take no memory.
    weights = graph.with_suffix(".weights")
    weights.unlink(missing_ok=True)
    onnx.save(model, graph, save_as_external_data=True, location=weights.name)


if __name__ == "__main__":
    hush_transformers()
    try:
        export(*map(Path, sys.argv[1:4]), int8=sys.argv[4] == "int8")
    except Exception as error:
        # The parent reads the cause from here, apart from the libraries' chatter.
        print(error)
        sys.exit(1)
