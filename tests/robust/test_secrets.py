"""No output holds a credential from a channel, an index, a package's origin or a variable."""

import json

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from support import COMMAND, SITE, fake, host
from support.binaries import program
from support.host import SITE_PACKAGES
from support.machine import Machine
from support.tree import Link

SEEDED = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

# Every piece of a secret has this in it, so a part that leaks shows too.
MARK = "zq7"
pieces = st.text("abcXYZ019", max_size=4).map(lambda text: MARK + text)


def secrets(separators):
    more = st.lists(st.tuples(st.sampled_from(separators), pieces).map("".join), max_size=2)
    return st.tuples(pieces, more.map("".join)).map("".join)


def either(*forms, secret):
    return st.tuples(st.sampled_from(forms), secret).map(lambda pair: pair[0].format(pair[1]))


addresses = st.tuples(
    st.sampled_from(["https://", "http://", "s3://", "git+https://", "HTTPS://"]),
    either("", "{}@", "me:{}@", "{}:@", "me:12/{}@", secret=secrets([*"/@:?#%+=; ", ":/", "://"])),
    st.sampled_from(["conda.anaconda.org", "repo.example.org", "10.0.0.1:8080", "[::1]"]),
    either("", "/t/{}", "/repo/t/{}", "/{}/basic", "/simple/{}", secret=secrets("-_.=@")),
    st.sampled_from(["/ours", "/conda-forge", "/conda-forge/linux-64"]),
    either("", "?token={}", "/?a=1&sig={}", "#{}", ";key={}", secret=secrets("/@&=%")),
).map("".join)

VARIABLES = """
    PIP_INDEX_URL PIP_EXTRA_INDEX_URL UV_INDEX UV_DEFAULT_INDEX UV_INDEX_URL CONDA_CHANNELS
    HTTPS_PROXY NVCC_PREPEND_FLAGS CUDNN_PATH CUPATH_INDEX CUPATH_PYTHONS
""".split()
EVERY_OUTPUT = """
    for words in doctor list freeze 'check /app' 'check ours' 'explain nvrtc' 'find cudnn' \\
            'bundle /lib2 /app'; do
        cupath $words; cupath $words --json
    done
    cupath env; cupath doctor --driver 535 --gpu V100
    export CUDA_HOME="$HTTPS_PROXY" CUPATH_LIB_NVRTC="$HTTPS_PROXY" PYTHONPATH="/a:$HTTPS_PROXY:/b"
    export LD_LIBRARY_PATH="$PYTHONPATH"
    cupath doctor --json; cupath explain nvrtc; cupath check /app
    /venv/bin/python -c 'import cupath; print(cupath.doctor(), cupath.explain("lib", "nvrtc"))'
"""


def add_conda(machine, **fields):
    files = {path: text for layer in fake.conda("13.0", "nvrtc") for path, text in layer.items()}
    for path in [path for path in files if path.endswith(".json")]:
        files[path] = json.dumps(json.loads(files[path]) | fields)
    python = {"bin/python3": Link(str(host.PYTHON)), SITE_PACKAGES: {}}
    machine.add({"/env": [files, python]})
    del machine.env["VIRTUAL_ENV"]
    machine.env |= {"CONDA_PREFIX": "/env", "PATH": f"/env/bin:{machine.env['PATH']}"}


@settings(SEEDED, max_examples=4)
@given(addresses, st.booleans())
@example(f"https://repo.example.org/repo/t/{MARK}/ours", True)
@example(f"https://repo.example.org/ours?token={MARK}", True)
@example(f"https://me:{MARK}/{MARK}@repo.example.org/ours", False)
def test_no_output_holds_a_credential(address, names_channel):
    with Machine() as machine:
        url = f"{address}/linux-64/a.conda"
        add_conda(machine, url=url, channel=address if names_channel else "<unknown>")
        origin = {"ours-1.dist-info/direct_url.json": json.dumps({"url": address})}
        needs = [f"nvidia-cublas @ {address}", "nvidia-cuda-runtime"]
        machine.add({f"/env/{SITE_PACKAGES}": fake.distribution("ours", "1", origin, needs)})
        machine.add({"/app": program(needs=["libcublas.so.13"])})
        machine.add({"/home/user/.config/pip/pip.conf": f"[global]\nindex-url = {address}\n"})
        machine.add_driver("575.57.08", "hopper")
        machine.env |= dict.fromkeys(VARIABLES, address) | {"CUPATH_DEBUG": "1"}
        result = machine.run("sh", "-c", EVERY_OUTPUT, status=0)
    output = result.stdout + result.stderr
    assert "conda install" in output
    assert [line for line in output.splitlines() if MARK in line] == []


@settings(SEEDED, max_examples=4)
@given(st.lists(addresses, min_size=40, unique=True))
def test_no_form_of_address_gets_through(many):
    with Machine() as machine:
        machine.add({"/env/conda-meta/history": ""})
        machine.env["CONDA_PREFIX"] = "/env"
        messages = machine.python(f"""
            import json, pathlib
            result = []
            for address in {many!r}:
                record = json.dumps(dict(name="cuda-version", version="13.0", channel=address))
                pathlib.Path("/env/conda-meta/cuda-version-13.0-0.json").write_text(record)
                for name in ("cudnn", "nvrtc"):
                    try:
                        cupath.Context(env=dict(CUPATH_LIB_NVRTC=address)).find("lib", name)
                    except cupath.Error as error:
                        result.append(str(error))
        """)
    assert all("conda install" in message for message in messages[::2])
    assert len(messages) == 2 * len(many)
    assert [message for message in messages if MARK in message] == []


@pytest.mark.parametrize(
    ("channel", "url", "option"),
    [
        ("https://mirror.example.org/anaconda/cloud/conda-forge", "", "-c {} "),
        ("conda-forge", "https://mirror.example.org/t/x/conda-forge/linux-64/a.conda", "-c {} "),
        ("ours", "https://conda.anaconda.org/ours/linux-64/a.conda", "-c {} "),
        ("/srv/channel", "", "-c {} "),
        ("token", "https://repo.example.org/token/linux-64/a.conda", ""),
        ("https://me@repo.example.org/conda-forge", "", ""),
        ("https://conda.anaconda.org/t/token/ours", "", ""),
    ],
)
def test_a_fix_names_a_public_channel_and_leaves_others_to_conda(machine, channel, url, option):
    add_conda(machine, channel=channel, url=url)
    assert f"conda install {option.format(channel)}cudnn" in machine.miss("lib", "cudnn")


def test_a_report_keeps_what_is_public_of_a_variable(machine):
    machine.add({"/site": fake.wheels("13.0", "nvrtc"), SITE: fake.wheels("13.0", "nvcc")})
    machine.env |= {"PYTHONPATH": "/a://b:s3://key:x/y@bucket/c:/site"}
    machine.env |= {"CUDNN_PATH": "https://me:x@example.org:80/simple/x?y"}
    shown = machine.json("doctor")["variables"]
    assert shown["PYTHONPATH"] == "/a://b:s3://...:/site"
    assert shown["CUDNN_PATH"] == "https://...@example.org:80/simple/..."
    machine.finds_in("/site", ("lib", "nvrtc"))


@settings(SEEDED, max_examples=6)
@given(addresses)
def test_env_extends_a_search_path_without_the_address_in_it(address):
    with Machine() as machine:
        machine.add({SITE: fake.wheels("13.0", "cudart"), "/home/me@work/bin": {}})
        names = ["PATH", "LD_LIBRARY_PATH", "CMAKE_PREFIX_PATH", "PKG_CONFIG_PATH", "LIBRARY_PATH"]
        machine.env |= dict.fromkeys(names, f"/usr/bin:{address}:/home/me@work/bin")
        for options in [[], ["--shell", "fish"], ["--shell", "powershell"], ["--json"]]:
            result = machine.run(str(COMMAND), "env", *options, status=0)
            assert MARK not in result.stdout + result.stderr
    variables = json.loads(result.stdout)["variables"]
    assert all({"/usr/bin", "/home/me@work/bin"} < {*variables[name].split(":")} for name in names)


def test_a_fix_moves_a_value_without_showing_it(machine):
    machine.env["CUDA_PAT"] = MARK
    report = machine.json("doctor")
    assert MARK not in json.dumps(report)
    (fix,) = [item["fix"] for item in report["findings"] if item["code"] == "unknown-variable"]
    assert machine.run("sh", "-c", f"{fix} && printenv CUDA_PATH").stdout == f"{MARK}\n"
