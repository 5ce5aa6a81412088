"""Downloads GPT-2 into DATA_DIRECTORY, unless it is there, and prints the model's directory.

Run `python -m tools.download_gpt2 DATA_DIRECTORY`, and set TOKEN_TOWER_GPT2 to the result.
"""

import argparse
from pathlib import Path

from core.model.download import GPT2, download
from desktop_app.commands.steps import finish

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    print(finish(download(GPT2, parser.parse_args().data_directory.resolve())))
