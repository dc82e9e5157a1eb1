"""Points a module to copies of its conda libraries, which have a private C++ runtime.

conda-forge's libraries need a newer libstdc++ than manylinux allows, and auditwheel does not bundle
one. It does bundle a copy under another name.
"""

import argparse
import re
import shutil
import subprocess
from pathlib import Path

from elftools.elf.elffile import ELFFile

LIBSTDCXX, LIBGCC = "libstdc++.so.6", "libgcc_s.so.1"
VERSIONS = {LIBSTDCXX: [b"GLIBCXX_3", b"CXXABI_"], LIBGCC: [b"GCC_"]}


def run(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def private(name: str) -> str:
    return name.replace("lib", "libw2v_", 1)


def isolate(library: Path, versions: list[bytes]) -> None:
    """Keeps the loader from binding the library to another runtime in the same process."""
    data = bytearray(library.read_bytes())
    with library.open("rb") as file:
        symbols, names = (ELFFile(file).get_section_by_name(n) for n in (".dynsym", ".dynstr"))

    # A unique symbol has one value in the whole process.
    unique, weak, info_offset = 10, 2, 4
    start = symbols["sh_offset"]
    for at in range(start + info_offset, start + symbols["sh_size"], symbols["sh_entsize"]):
        binding, kind = divmod(data[at], 16)
        if binding == unique:
            data[at] = 16 * weak + kind

    # A symbol binds only to a version of the same name.
    span = slice(names["sh_offset"], names["sh_offset"] + names["sh_size"])
    for version in versions:
        data[span] = data[span].replace(version, b"W2V" + version[3:])
    library.write_bytes(data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", type=Path)
    parser.add_argument("libraries", type=Path, help="the lib folder of the conda environment")
    parser.add_argument("output", type=Path)
    given = parser.parse_args()
    given.output.mkdir(parents=True)
    listing = run("ldd", given.module)
    for name, path in re.findall(r"(\S+) => (.+) \(", listing):
        if not path.startswith(str(given.libraries)):
            continue
        copy = given.output / (private(name) if name in (LIBSTDCXX, LIBGCC) else name)
        shutil.copyfile(path, copy)
        run("strip", "--strip-unneeded", copy)
        # Exceptions must all go through the system's libgcc_s. Highway needs only its arithmetic.
        runtimes = [LIBSTDCXX, LIBGCC] if name.startswith(("libhwy", LIBGCC)) else [LIBSTDCXX]
        isolate(copy, [version for runtime in runtimes for version in VERSIONS[runtime]])
        for runtime in runtimes:
            run("patchelf", "--replace-needed", runtime, private(runtime), copy)
        run("patchelf", "--set-soname", copy.name, copy)
    run("patchelf", "--set-rpath", given.output, given.module)


if __name__ == "__main__":
    main()
