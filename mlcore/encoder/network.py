"""The encoder with its heads, in torch. Training and the exported serving graph both run this."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer, logging

from mlcore.encoder.architecture import Architecture, columns
from mlcore.encoder.windows import Windower


class Network(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.body = AutoModel.from_pretrained(
            architecture.base,
            revision=architecture.revision,
            # The fused form's backward pass is slow on a CPU, and the ONNX optimiser can't read it.
            attn_implementation="eager",
            dtype=torch.float32,
            use_safetensors=True,
        )
        self.body.pooler = None
        self.heads = nn.ModuleList(
            _head([self.body.config.hidden_size, *architecture.head_layers, len(source.labels)])
            for source in architecture.sources
        )

    def forward(self, ids: Tensor, mask: Tensor, pool: Tensor) -> tuple[Tensor, Tensor]:
        """A vector and all sources' logits for each sentence of each window."""
        hidden = self.body(input_ids=ids, attention_mask=mask).last_hidden_state
        with torch.autocast(ids.device.type, enabled=False):
            hidden = hidden.float()
            if self.architecture.pooling == "cls":
                sentences = whole = hidden[:, :1].expand(-1, pool.shape[1], -1)
            else:
                sums, counts = pool @ hidden, pool.sum(2, keepdim=True)
                sentences = sums / counts.clamp(min=1)
                whole = (sums.sum(1, keepdim=True) / counts.sum(1, keepdim=True)).expand_as(sums)
            logits = [
                head(sentences if source.anywhere else whole)
                for source, head in zip(self.architecture.sources, self.heads, strict=True)
            ]
            return sentences, torch.cat(logits, dim=2)

    def start_from(self, means: Tensor) -> None:
        """Have each head begin at its labels' mean, so that no step is spent on learning it."""
        for (source, part), head in zip(
            columns(self.architecture.sources), self.heads, strict=True
        ):
            mean = means[part]
            if source.formulation == "multi-label":
                mean = mean.logit(eps=1e-3)
            elif source.formulation == "classification":
                mean = mean.clamp(min=1e-3).log()
            *_, bias = head.parameters()
            bias.data.copy_(mean)

    def set_dropout(self, *, body: float, heads: float) -> None:
        for part, share in ((self.body, body), (self.heads, heads)):
            for module in part.modules():
                if isinstance(module, nn.Dropout):
                    module.p = share


def load_windower(architecture: Architecture) -> Windower:
    tokenizer = AutoTokenizer.from_pretrained(architecture.base, revision=architecture.revision)
    return Windower(tokenizer.backend_tokenizer)


def hush_transformers() -> None:
    """For commands: its reports of unused weights look like faults, and are not."""
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]


def _head(widths: list[int]) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Dropout(0), nn.Linear(inputs, outputs), nn.ReLU()]
    return nn.Sequential(*layers[:-1])
