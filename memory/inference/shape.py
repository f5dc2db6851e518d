"""The dimensions of DeBERTa-v3-xsmall (He et al., 2021), and the names of its parts."""

WIDTH, HEADS, LAYERS = 384, 6, 12
EPSILON = 1e-7
# Up to this distance, each relative position has its own embedding. Past it they are bucketed.
MAX_TOKENS = 128
#: After this many layers, the change model says whether a pair is worth the rest.
EARLY_LAYERS = 6
ADAPTED = (
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


def layer_name(index: int) -> str:
    return f"deberta.encoder.layer.{index}"
