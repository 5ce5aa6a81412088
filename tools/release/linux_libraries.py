"""Post-processing of the shared libraries in the Linux package."""

import os
import subprocess
import sys

# These carry debugging symbols. Stripping would corrupt OpenBLAS, in numpy.libs.
_STRIPPED_PATTERNS = (
    *("libpython*", "libssl*", "libcrypto*", "libbz2*", "libmpdec*", "*/*/*/libicu[iu]*"),
    *("*/lib-dynload/*.so", "regex/*.so", "safetensors/*.so"),
    *("numpy/*/*.so", "charset_normalizer/*.so"),
)


def strip_libraries(library_directory):
    paths = [path for pattern in _STRIPPED_PATTERNS for path in library_directory.glob(pattern)]
    subprocess.run(["strip", *paths], check=True)


def require_resolvable_libraries(library_directory):
    """Exit if a library needs another, or a symbol version, that the package and system lack."""
    listing = subprocess.run(
        ["ldd", *library_directory.rglob("*.so*")],
        env=os.environ | {"LD_LIBRARY_PATH": str(library_directory), "LC_ALL": "C"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ).stdout
    if unresolved := {line.strip() for line in listing.splitlines() if "not found" in line}:
        sys.exit("The package has unresolved libraries:\n" + "\n".join(sorted(unresolved)))
