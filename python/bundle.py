"""Copies shared libraries and the licences of all bundled code into the wheel."""

import hashlib
import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

# For each bundled or statically linked library, the package names that may provide its licence.
PACKAGES = {
    "oneTBB": ["libtbb-dev", "tbb", "onetbb"],
    "Expat": ["libexpat1-dev", "libexpat", "expat"],
    "PCRE2": ["libpcre2-dev", "pcre2"],
    "Highway": ["libhwy-dev", "libhwy", "highway"],
    "CLI11": ["libcli11-dev", "cli11", "cli11-devel"],
    "nlohmann-json": ["nlohmann-json3-dev", "nlohmann_json", "nlohmann-json", "json-devel"],
}


def bundle_libraries(libraries: list[Path], binaries: list[Path], patchelf: str) -> None:
    """Copies `libraries` under unique sonames, as auditwheel does, and relinks `binaries`.

    The loader loads one library per soname in a process, so the original soname would conflict with
    packages that need another version.
    """
    directory = binaries[0].parent / "libraries"
    directory.mkdir(exist_ok=True)
    renames = []
    copies = []
    for library in libraries:
        digest = hashlib.sha256(library.read_bytes()).hexdigest()[:8]
        copy = directory / library.name.replace(".so", f"-{digest}.so", 1)
        shutil.copyfile(library, copy)
        subprocess.run([patchelf, "--set-soname", copy.name, copy], check=True)
        subprocess.run([patchelf, "--set-rpath", "$ORIGIN", copy], check=True)
        renames += ["--replace-needed", library.name, copy.name]
        copies.append(copy)
    for binary in [*binaries, *copies] if renames else []:
        subprocess.run([patchelf, *renames, binary], check=True)


def find_licence_files(package: str) -> list[Path]:
    """Returns the licence files of `package` from conda, or else from the system directories."""
    records = Path(os.environ.get("CONDA_PREFIX", "/"), "conda-meta").glob(f"{package}-[0-9]*.json")
    directories = [
        Path(json.loads(record.read_text())["extracted_package_dir"], "info", "licenses")
        for record in records
    ]
    files = [file for directory in directories for file in directory.rglob("*")] or [
        Path("/usr/share/doc", package, "copyright"),
        *Path("/usr/share/licenses", package).rglob("*"),
    ]
    return [file for file in files if file.is_file()]


def read_licence_text(packages: list[str]) -> str:
    files = next(filter(None, map(find_licence_files, packages)), [])
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    # Debian's copyright files reference common licences by path instead of including them.
    common = sorted(set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text)))
    return "\n".join([text, *(Path(name).read_text(encoding="utf-8") for name in common)])


def read_nanobind_licences() -> dict[str, str]:
    """Returns the licences of nanobind and, from its header comment, of the vendored robin-map."""
    files = {file.name: file for file in importlib.metadata.files("nanobind") or []}
    return {
        "nanobind": files["LICENSE"].read_text(),
        "robin-map": files["robin_map.h"].read_text().partition("*/")[0] + "*/\n",
    }


def write_licences(directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    texts = {name: read_licence_text(packages) for name, packages in PACKAGES.items()}
    for name, text in (texts | read_nanobind_licences()).items():
        if text:
            (directory / f"{name}.txt").write_text(text, encoding="utf-8")
        else:
            print(f"found no licence of {name}: do not distribute the wheel", file=sys.stderr)


def main(patchelf: str, licence_directory: str, module: str, program: str, *libraries: str) -> None:
    bundle_libraries([*map(Path, libraries)], [Path(module), Path(program)], patchelf)
    write_licences(Path(licence_directory))


if __name__ == "__main__":
    main(*sys.argv[1:])
