import pytest
from tokenizers import Tokenizer

from core.downloads import hub_files
from memory import inference
from memory.inference.vocabulary import SEPARATOR, Vocabulary


@pytest.fixture(scope="module")
def path():
    return hub_files(inference.REPOSITORY, [inference.TOKENIZER]) / inference.TOKENIZER


@pytest.fixture(scope="module")
def vocabulary(path):
    return Vocabulary(path)


# The expected values are those of the same model in transformers, on PyTorch.
@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        ("I grew up on a farm.", "I was raised on a farm.", (0.0, 0.996, 0.004)),
        ("I plan to repaint the hallway.", "I plan to replace the boiler.", (0.995, 0.0, 0.005)),
    ],
)
def test_the_model_agrees_with_its_reference_implementation(premise, hypothesis, expected):
    assert inference.infer(premise, hypothesis) == pytest.approx(expected, abs=0.01)


def test_rounding_to_8_bits_makes_no_entailment_of_an_undecided_pair():
    found = inference.infer("The Android app uses Kotlin.", "The iOS app uses Swift.")
    assert found.entailment < 0.01 < 0.1 < min(found.contradiction, found.neutral)


def test_texts_too_long_for_the_model_entail_nothing():
    text = "The cat sat on the mat. " * 20
    assert inference.infer(text, text).entailment == 0


def test_the_vocabulary_agrees_with_the_tokenizers_library(path, vocabulary):
    reference = Tokenizer.from_file(str(path))
    first, second = "I take 2.5 mg of apixaban, don't I?", "Zoë’s  ﬁancé lives in Łódź (北京)."
    assert vocabulary.encode(first, second) == reference.encode(first, second).ids


def test_a_typed_separator_stays_text(vocabulary):
    assert vocabulary.encode("a [SEP] b", "c").count(SEPARATOR) == 2
