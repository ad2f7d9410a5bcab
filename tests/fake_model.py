"""A tiny embedding model for tests, so that they need no download. It runs on the real runtime."""

import numpy as np
import pytest

SUBJECTS = (
    "car repair garage brake clutch mechanic werkstatt",
    "dog doctor vet terrier vaccinated tierarzt",
    "recipe lentils cumin onions simmer dinner",
    "choir rehearses singing concert",
    "dentist tooth filling molar zahnarzt",
)


def write_model(folder, subjects=SUBJECTS):
    """The words of one subject get nearly the same vector. Every other word means nothing."""
    onnx = pytest.importorskip("onnx", exc_type=ModuleNotFoundError)
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    words = {word: number for number, subject in enumerate(subjects) for word in subject.split()}
    ids = {word: place for place, word in enumerate(["[UNK]", *words])}
    table = np.random.default_rng(0).normal(0, 0.01, (len(ids), 384)).astype(np.float32)
    table[0] = 0
    table[range(1, len(ids)), list(words.values())] = 1
    tokenizer = Tokenizer(models.WordLevel(ids, "[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("[UNK] $A", special_tokens=[("[UNK]", 0)])
    graph = onnx.helper.make_graph(
        [onnx.helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "words",
        [onnx.helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, [1, "tokens"])],
        [onnx.helper.make_tensor_value_info("states", onnx.TensorProto.FLOAT, [1, "tokens", 384])],
        [onnx.numpy_helper.from_array(table, "table")],
    )
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 17)], ir_version=8)
    onnx.save_model(model, folder / "model.onnx")
    return folder


def turn_on_meaning(library, subjects=SUBJECTS):
    """Installs the model, and embeds what is indexed."""
    library.index(meaning=write_model(library.home.parent / "fake-model", subjects))
