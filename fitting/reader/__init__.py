"""Fit the reader: adapters and heads on a pretrained base. It needs PyTorch, which no user installs."""
