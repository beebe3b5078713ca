"""Derive an encoder's serving files. Run as a child process, so that serving never loads torch."""

import sys
import warnings
from pathlib import Path

import onnx
import torch
from onnxruntime.transformers.optimizer import optimize_model

from mlcore.encoder.folder import GRAPH, TOKENIZER, read_description
from mlcore.encoder.network import hush_transformers, load_windower
from mlcore.encoder.quantise import quantise
from mlcore.encoder.weights import load_network
from mlcore.encoder.windows import by_token_budget, collate
from mlcore.text.folding import fold

AXES = {
    "ids": {0: "window", 1: "token"},
    "mask": {0: "window", 1: "token"},
    "pool": {0: "window", 1: "sentence", 2: "token"},
    "vectors": {0: "window", 1: "sentence"},
    "logits": {0: "window", 1: "sentence"},
}


def export(folder: Path, base: Path, target: Path, *, int8: bool) -> None:
    description = read_description(folder)
    network = load_network(folder, base)
    windower = load_windower(network.architecture)
    documents = windower.documents([fold(text).text for text in description.calibration])
    windows = [window for document in documents for window in document.windows]
    sample = collate(windows[:8])
    graph = str(target / GRAPH)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            tuple(torch.from_numpy(array) for array in (sample.ids, sample.mask, sample.pool)),
            graph,
            input_names=list(AXES)[:3],
            output_names=list(AXES)[3:],
            dynamic_axes=AXES,
            opset_version=17,
            dynamo=False,
        )
    config = network.body.config
    fused = optimize_model(
        graph, num_heads=config.num_attention_heads, hidden_size=config.hidden_size, opt_level=0
    )
    fused.topological_sort()
    if int8:
        quantise(fused.model, map(collate, by_token_budget(windows, lambda w: [w], 1024)))
    onnx.save(fused.model, graph)
    windower.tokenizer.save(str(target / TOKENIZER))


if __name__ == "__main__":
    hush_transformers()
    try:
        export(*map(Path, sys.argv[1:4]), int8=sys.argv[4] == "int8")
    except KeyboardInterrupt:
        sys.exit(1)
    except Exception as error:
        # The parent reads the cause from here, apart from the libraries' chatter.
        print(error)
        sys.exit(1)
