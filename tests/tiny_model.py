"""A BERT small enough to train in a test, with a real tokenizer."""

import torch
from transformers import AutoTokenizer, BertConfig, BertModel

from mlcore.encoder.base_model import base_folder
from mlcore.starter.recipe.presets import PRESETS


def save_tiny_bert(folder):
    tokenizer = AutoTokenizer.from_pretrained(base_folder(PRESETS["shared"].architecture))
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=64
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)
