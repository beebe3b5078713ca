"""The multi-task encoder: training in torch, serving in ONNX Runtime."""
