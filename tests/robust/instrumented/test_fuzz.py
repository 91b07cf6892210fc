"""Each reader under libFuzzer, from small seeds. Seeded and short unless `make fuzz` runs it."""

import os
import struct
import subprocess

import pytest

from support import ARCH, BUILD, PROJECT, Link, binaries, fake, kernels, packing

RUNS = int(os.environ.get("CUPATH_TEST_FUZZ_RUNS", "0"))
SHORT_RUN = 30_000
SLOW = {"archives": 10, "archive_members": 10}  # These get that many times fewer inputs.


def built(directory, inputs, *commands):
    for name, content in inputs.items():
        (directory / name).write_text(content)
    for command in commands:
        subprocess.run(command.split(), cwd=directory, check=True)
    return (directory / "out").read_bytes()


def elf_seeds(directory):
    stubs = "".join(f"int f{index}(void) {{ return 1; }}" for index in range(6))
    inputs = {
        "a.c": f"int puts(const char *); {stubs}",
        "b.c": 'int puts(const char *); int f0(void) { return puts(""); }',
        "versions": "V1 { global: f0; };",
    }
    link = "cc -Os -s -fPIC -nostdlib -fno-asynchronous-unwind-tables -o out"
    link += " -Wl,-z,noseparate-code,-z,norelro,-z,max-page-size=16,-z,common-page-size=16"
    library = f"{link} -shared -Wl,-soname,liba.so.1,--build-id,--version-script,versions"
    for command in [
        f"{library} b.c -lc -Wl,--hash-style=gnu,--enable-new-dtags,-rpath,$ORIGIN",
        f"{library} a.c -Wl,--hash-style=sysv,--disable-new-dtags,-rpath,/lib",
        f"{link} -pie b.c -lc -Wl,-e,f0",
    ]:
        yield built(directory, inputs, command)
    yield binaries.library("libb.so.1", needs={"liba.so.1": ["f@V1"]})[:5000] + b"!"


def pe_seeds(directory):
    inputs = {
        "a.c": "__declspec(dllimport) int g(void), h(void);"
        "__declspec(dllexport) int f(void) { return g() + h(); }",
        "b.def": "LIBRARY b.dll\nEXPORTS\ng\nh @2 NONAME\n",
        "a.rc": '1 VERSIONINFO FILEVERSION 1,2,3,4 { BLOCK "StringFileInfo" { BLOCK "040904E4" {'
        'VALUE "Other", "x" VALUE "FileDescription", "Version 12.9" } } }',
    }
    yield built(
        directory,
        inputs,
        "clang --target=x86_64-w64-mingw32 -Os -fno-ident -c a.c",
        "x86_64-w64-mingw32-dlltool -d b.def -l b.a",
        "x86_64-w64-mingw32-windres --preprocessor=cat a.rc version.o",
        "x86_64-w64-mingw32-ld --shared -s -e f --file-alignment 16 a.o version.o b.a -o out",
    )


def gpu_code_seeds(directory):
    fatbins = kernels.fatbin("sm_90a compute_90", zstd=True) + kernels.fatbin("sm_80 lto_80")
    yield fatbins + bytes(8) + kernels.fatbin("sm_100f tile_100", concatenated=True)
    cubin = bytearray(b"\x7fELF\2\1\1\x41\x08".ljust(128, b"\0"))
    struct.pack_into("<H20xQI8xH", cubin, 18, 190, 64, 90 << 8, 1)
    yield kernels.fatbin("sm_90", payload=cubin) + b".target sm_90a\0/a/libcudart.so.12\0"
    wrappers = struct.pack("<II16x", 0x466243B1, 2) * 2
    code = kernels.section(fatbins) + kernels.static_runtime(13)
    link = "cc -Os -s -fPIC -shared -nostdlib -fno-asynchronous-unwind-tables -o out a.c"
    link += " -Wl,-z,noseparate-code,-z,norelro,-z,max-page-size=16,-z,common-page-size=16"
    for name, content in [(".nvFatBinSegment", wrappers), ("__nv_relfatbin", fatbins)]:
        yield built(directory, {"a.c": code + kernels.section(content, name)}, link)
    yield from pe_seeds(directory)


def containers_seeds(directory):
    wrapper = struct.pack("<5I", 0x0B17C0DE, 0, 20, len(binaries.bitcode()), 0)
    yield from [binaries.archive()[:400], binaries.archive(), wrapper + binaries.bitcode()]
    yield from [b"/* a */\n// b\n.version 8.0\n.target sm_90a\n", kernels.fatbin("sm_80")]
    yield built(directory, {"a.c": kernels.code("sm_80")}, "cc -c a.c", "ar rc out a.o")


def archives_seeds(_):
    files = {"a/b": "text" * 9, "a.data/platlib/c": ""}
    yield packing.zip_of(files)
    yield packing.conda("a", "1", {"lib/a": Link("../b")})
    settings = '{"config": {"Env": ["A=b"], "User": "a"}, "rootfs": {"diff_ids": ["", ""]}}'
    manifest = '[{"Config": "c", "RepoTags": ["a:b"], "Layers": ["l", "m"]}]'
    layers = {"l": packing.compress(packing.tar(files), "gzip"), "m": Link("l")}
    for tree in ({"manifest.json": manifest, "c": settings, **layers}, packing.oci(files)):
        yield packing.tar(tree).rstrip(b"\0") + bytes(1536)


def archive_members_seeds(_):
    yield b"da\nfa/b\nlc /a/../a\nhd c/b=fa/.wh.b\nfc/e\nf.wh..wh..opq=lf f\nff/g"
    yield b"\x7fELF".ljust(64, b"\0") + kernels.fatbin("sm_80 sm_90") * 2


def container_condition_seeds(_):
    yield b"cuda>=12.8 brand=tesla,driver>=550,driver<551 arch!=9.0"


def metadata_seeds(_):
    start = b"Name: a\nVersion: 1!2.0rc1.post2+cu12\nProvides-Extra: a\n"
    yield start + b"Requires-Dist: b[c] (~=1.0,!=1.5.*)\n"
    marker = b"(extra == 'a' or python_full_version < \"3.9\") and 'x' in os_name"
    yield b"Requires-Dist: b>1;\n " + marker + b"\n\n"


def conda_seeds(_):
    yield b'{"channel": "https://a:b@c/t/d/e/noarch", "files": ["\\u00e9\\n"], "link": {"a": [1]}}'
    yield b'{"version": "12.9a0", "depends": ["a >=12.4,<13.0a0|11.* h0", "b ~=1.2"], "url": "a/b"}'


def ldcache_seeds(_):
    names = [b"libnvrtc-builtins.so.12.9", b"libcudart.so.12", b"libcudart.so"]
    flags = {"x86_64": 0x0303, "aarch64": 0x0A03}[ARCH]
    entries, strings = b"", b""
    for name in names:
        at = 48 + 24 * len(names) + len(strings)
        entries += struct.pack("<IIIIQ", flags, at + 1, at, 0, 0)
        strings += b"/" + name + b"\0"
    cache = b"glibc-ld.so.cache1.1" + struct.pack("<II20x", len(names), len(strings))
    cache += entries + strings
    return [cache, b"ld.so-1.7.0\0" + bytes(4) + cache]


def macros_seeds(_):
    yield b"#define CUDART_VERSION  12090\n/**/\n"
    yield b"#define A 10\r\n# define MAJOR A //\n#define MINOR (4)\n#define\tPATCH 1"


def records_seeds(_):
    yield fake.distribution("a", "1")["a-1.dist-info/RECORD"].encode()[-100:]
    yield from [b'"a,""b",sha256=x,12\n', b"nvidia_nccl_cu12-2.27.3.dist-info"]
    yield b"cuda-nvrtc-12.9.86-h0_0.json"


def settings_seeds(_):
    yield b"home = /usr/bin\r\nversion = 3.12.1\nModel: \t Tesla T4\n"
    yield b'{"cuda": {"name": "CUDA SDK", "version": "12.9.1"}}'


def python_source_seeds(_):
    yield b"try:\n  from .a import (b as c,\n d) # e\nexcept F:\n  raise\nimport g.h, \\\r\n i; j\n"
    yield b'if \'A\' not in os.environ:\n\tCDLL(\n\'b\')\ndef c():\n  """d\'"""; load_lib("e")\n'


def toml_seeds(_):
    yield b"[a.'b'] # c\nd.e = [\"f\\\"\", {g = 1}]\r\n[[h]]\ni = '''j\n'''\n[[h]]\n"


def build_texts_seeds(_):
    yield b"#define cuA __CUDA_API_PTSZ(cuA_v2)\n/* a */ int cuA(); #if __GNUC__ > 14\n#error\n"
    yield b"#!/bin/sh\n'a' \"$(b `c`)\"/d ${e} \\\n f && g # h\n"


def requirement_list_seeds(_):
    text = "-i 'a/b' -r c\r\nd[e]>=1,<2+f ; os_name == 'a' \\\n --hash=g # h\n# via\n#   i\n"
    yield from (text.encode(encoding) for encoding in ["utf-8-sig", "utf-16"])
    yield b"-e ./a#egg=b\nc @ d/c-1%2Bcu12-e.whl ; extra in 'f'\ng=1=h0\ni/j-1-k.conda\n"
    yield b"a\n[[package]]\n"


def lock_seeds(_):
    text = "cupath-lock 1 # a\nlib nvrtc 12.9 12 id:ab\r\npart x - - sum:0123456789abcdef\nend\n"
    return [text.encode(encoding) for encoding in ["utf-8", "utf-8-sig", "utf-16"]]


@pytest.mark.parametrize("reader", sorted(path.stem for path in PROJECT.glob("fuzz/*.c")))
def test_reader(reader, tmp_path):
    # A long run keeps what it learns, and the next starts from there.
    corpus = BUILD / "corpus" / reader if RUNS else tmp_path / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    seeds = list(globals()[f"{reader}_seeds"](tmp_path))
    for index, seed in enumerate(seeds):
        (corpus / f"seed{index}").write_bytes(seed)
    command = [BUILD / f"bin/fuzz_{reader}", corpus, f"-artifact_prefix={BUILD}/{reader}-"]
    command += [
        f"-runs={(RUNS or SHORT_RUN) // SLOW.get(reader, 1)}",
        f"-seed={0 if RUNS else 1}",
        "-timeout=60",
    ]
    command += [f"-max_len={2 * max(map(len, seeds))}", "-malloc_limit_mb=64", "-reload=0"]
    speed = {"ASAN_OPTIONS": "malloc_context_size=0:quarantine_size_mb=1"}
    environment = os.environ | speed | {"LLVM_PROFILE_FILE": os.devnull}
    assert subprocess.run(command, env=environment, check=False).returncode == 0
