"""Executes the nqueens program without the cost of importing NumPy."""

import importlib.util
import os
import sys
from pathlib import Path


def main() -> None:
    # An editable install has two package directories: the source and the build directory.
    package = importlib.util.find_spec("nqueens")
    for directory in package and package.submodule_search_locations or []:
        if (program := Path(directory, "nqueens")).is_file():
            os.execv(program, ["nqueens", *sys.argv[1:]])
    sys.exit("nqueens: the program is missing from the package; install it again")
