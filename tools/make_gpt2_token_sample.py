"""Rewrite tests/data/gpt2-tokens/sample.json: python tools/make_gpt2_token_sample.py GPT2_FOLDER

Needs the `tokenizers` library, which supplies the expected ids. The texts are those already in
the file, so add a case there first. Only the merges that could apply to them are kept.
"""

import json
import sys
from pathlib import Path

import tokenizers

DATA = Path(__file__).resolve().parent.parent / "tests" / "data"
SAMPLE = DATA / "gpt2-tokens" / "sample.json"


def main(folder: Path) -> None:
    peer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    texts = [case["text"] for case in json.loads(SAMPLE.read_bytes())["cases"]]
    texts += [case["text"] for case in json.loads((DATA / "gpt2.json").read_bytes())["cases"]]
    encodings = {text: peer.encode(text) for text in texts}
    spelled = "\n".join("".join(map(peer.id_to_token, e.ids)) for e in encodings.values())
    merges = json.loads((folder / "tokenizer.json").read_bytes())["model"]["merges"]
    sample = {
        "about": f"Part of OpenAI's GPT-2 merges (see LICENSE.txt), each with the id of its result."
        f" The cases' ids come from tokenizers {tokenizers.__version__} with all the merges.",
        "bytes": "".join(map(peer.id_to_token, range(256))),
        "merges": {
            merge: peer.token_to_id(piece)
            for merge in merges
            if (piece := merge.replace(" ", "")) in spelled
        },
        "cases": [{"text": text, "ids": encoding.ids} for text, encoding in encodings.items()],
    }
    SAMPLE.write_text(json.dumps(sample, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
