"""Text and picture models on ONNX Runtime."""
