"""Write tests/data/checkpoints: tiny GPT-2 model directories, and what transformers makes of them.

    python -m tools.checkpoint_reference               # rewrite the stored cases
    python -m tools.checkpoint_reference --fuzz 2000   # compare random tokenizer settings instead

Needs PyTorch and transformers. tests/checkpoints.py defines the cases.
"""

import argparse
import json
import random
import shutil
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import tokenizers
import torch
import transformers

from tests import checkpoints

CORPUS = "the cat sat on the mat. The café cat's hat sat in the  rain\n" * 5


def write_base_tokenizer(directory):
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE())
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = tokenizers.decoders.ByteLevel()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=checkpoints.TOKEN_COUNT,
        special_tokens=[checkpoints.STOP],
        initial_alphabet=tokenizers.pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([CORPUS], trainer)
    assert tokenizer.get_vocab_size() == checkpoints.TOKEN_COUNT
    tokenizer.save(str(directory / "tokenizer.json"), pretty=False)


def write_saved_model(directory):
    """A sharded directory exactly as `save_pretrained` writes it, with every weight random."""
    torch.manual_seed(0)
    settings = {"n_inner": 10, "activation_function": "gelu_pytorch_tanh", "eos_token_id": 0}
    config = transformers.GPT2Config(**checkpoints.SIZES, **settings, bos_token_id=0)
    model = transformers.GPT2LMHeadModel(config)
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    model.save_pretrained(directory, max_shard_size="4KB")
    with TemporaryDirectory() as source:
        checkpoints.write_tokenizer(Path(source), {})
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, add_bos_token=True)
    tokenizer.add_tokens([transformers.AddedToken("<mask>", lstrip=True)])
    tokenizer.save_pretrained(directory)


def compute_logits(directory, ids):
    model = transformers.AutoModelForCausalLM.from_pretrained(directory, dtype=torch.float32)
    logits = model(torch.tensor([ids])).logits[0, -1, :: checkpoints.LOGIT_STRIDE]
    return [round(logit, 6) for logit in logits.tolist()]


def encode_texts(directory, texts):
    tokenizer = transformers.AutoTokenizer.from_pretrained(directory)
    return [tokenizer(text).input_ids for text in texts]


def write_reference():
    shutil.rmtree(checkpoints.DATA, ignore_errors=True)
    checkpoints.DATA.mkdir()
    write_base_tokenizer(checkpoints.DATA)
    write_saved_model(checkpoints.SAVED_MODEL)
    [ids] = encode_texts(checkpoints.SAVED_MODEL, [checkpoints.PROMPT])
    reference = {
        "about": f"Made by tools/checkpoint_reference.py with transformers "
        f"{transformers.__version__}, tokenizers {tokenizers.__version__} and PyTorch "
        f"{torch.__version__}, in float32.",
        "saved": {"ids": ids, "logits": compute_logits(checkpoints.SAVED_MODEL, ids)},
        "ids": {},
        "logits": {},
    }
    for name, files in checkpoints.TOKENIZER_CASES.items():
        with TemporaryDirectory() as directory:
            checkpoints.write_tokenizer(Path(directory), files)
            reference["ids"][name] = encode_texts(directory, checkpoints.TEXTS)
    for name, options in checkpoints.MODEL_CASES.items():
        with TemporaryDirectory() as directory:
            checkpoints.write_model(Path(directory), **options)
            reference["logits"][name] = compute_logits(directory, checkpoints.PROMPT_IDS)
    checkpoints.REFERENCE.write_text(json.dumps(reference, separators=(",", ":")) + "\n")


def compare_random_tokenizers(case_count):
    """Print each random directory that gives other ids than transformers, then the totals."""
    from core.errors import InputError
    from core.model.bpe import Tokenizer

    outcomes = Counter()
    for seed in range(case_count):
        generator = random.Random(seed)
        files = checkpoints.generate_tokenizer_files(generator)
        texts = [checkpoints.generate_text(generator) for _ in range(40)]
        with TemporaryDirectory() as directory:
            checkpoints.write_tokenizer(Path(directory), files)
            try:
                tokenizer = Tokenizer.load(Path(directory))
                actual = [tokenizer.add_special_tokens(tokenizer.encode(text)) for text in texts]
            except InputError:
                outcomes["refused"] += 1
                continue
            try:
                expected = encode_texts(directory, texts)
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # A panic in the tokenizers library is not an Exception.
                outcomes[f"transformers raised {type(error).__name__}"] += 1
                continue
        mismatches = [row for row in zip(texts, actual, expected, strict=True) if row[1] != row[2]]
        outcomes["different" if mismatches else "equal"] += 1
        if mismatches:
            print(seed, files, min(mismatches, key=lambda row: len(row[0])))
    print(dict(outcomes))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fuzz", type=int, metavar="CASE_COUNT")
    arguments = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if arguments.fuzz:
        compare_random_tokenizers(arguments.fuzz)
    else:
        write_reference()
