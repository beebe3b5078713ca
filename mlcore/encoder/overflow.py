"""Find out whether this processor's int8 products overflow.

x86 processors without VNNI add products in 16 bits, and silently clip the sum. ONNX Runtime's
remedy halves the speed on those that need none, so it is worth asking.
"""

from pathlib import Path

import numpy as np
import onnxruntime

TRIAL = "overflow.onnx"
SIZE = 64


def write_trial(folder: Path) -> None:
    # Slow to import, so the trial is written beside the model and only run when serving.
    from onnx import TensorProto, helper, numpy_helper, save

    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["inputs", "weights"], ["sums"])],
        "overflow",
        [helper.make_tensor_value_info("inputs", TensorProto.UINT8, [SIZE, SIZE])],
        [helper.make_tensor_value_info("sums", TensorProto.INT32, [SIZE, SIZE])],
        [numpy_helper.from_array(np.full((SIZE, SIZE), 127, np.int8), "weights")],
    )
    opsets = [helper.make_opsetid("", 17)]
    save(helper.make_model(graph, ir_version=8, opset_imports=opsets), folder / TRIAL)


def int8_overflows(folder: Path) -> bool:
    session = onnxruntime.InferenceSession(folder / TRIAL, providers=["CPUExecutionProvider"])
    [sums] = session.run(None, {"inputs": np.full((SIZE, SIZE), 255, np.uint8)})
    return bool((sums != 255 * 127 * SIZE).any())
