"""What a requirement list is told, and that its fix is one."""

import json
import shlex

import pytest

INDEX = "https://download.pytorch.org/whl"
CUDNN_9_1 = "nvidia-cudnn-cu12==9.1.0.70"
LIBRARIES = " ".join(
    f"nvidia-{name}-cu12"
    for name in ("cuda-runtime", "cublas", "cufft", "cusolver", "cusparse", "cudnn")
)
CONDA = "python=3.12.8=h9e4cc4f_1 cuda-version=12.9=h4f385c5_3"


def lines(words):
    return words.replace(" ", "\n").replace("_url\n", "-url ") + "\n"


@pytest.mark.parametrize(
    ("words", "node", "verdicts"),
    [
        ("torch", "H100@595", "ready"),
        ("torch==2.8.0", "V100@535", "ready"),
        ("torch<2.11 torchvision torchaudio", "5090@575", "ready ready ready"),
        ("torch torchvision==0.20.1", "V100@535", "ready ready"),
        ("torch==2.16.0 torchvision==0.29.1 triton==3.9.0", "H100@595", "ready ready ready"),
        ("torch==2.8.0+cu126 torchvision==0.23.0+cu126", "H100@535", "ready ready"),
        ("torch==2.8.0+cu126 torchvision==0.23.0+cpu", "H100@535", "ready cpu"),
        ("torch==2.7.0+cu126 torchvision==0.22.0+cu118", "H100@535", "ready fails"),
        ("torch==2.14.1+cu126 torchvision==0.29.1", "H100@595", "ready unknown"),
        ("vllm==0.36.0", "H100@595", "ready ready"),
        ("vllm==0.11.0", "V100@575", "ready unknown"),
        ("torch==2.8.0 bitsandbytes==0.47.0", "H100@595", "ready ready"),
        ("torch==2.16.0 bitsandbytes==0.47.0", "H100@595", "ready unknown"),
        ("jax[cuda12]", "H100@535", "ready"),
        ("jax[cuda]==0.10.2", "5090@575", "ready"),
        ("jax-cuda13-plugin[with-cuda]==0.10.2", "H100@595", "ready"),
        ("jax[cuda12-local]", "H100@535", "unknown"),
        ("jax[cuda12]==0.4.35", "5090@575", "unknown"),
        ("torch==2.8.0 jax[cuda12]==0.10.2", "H100@575", "ready ready"),
        ("tensorflow[and-cuda]", "H100@535", "ready"),
        ("tensorflow[and-cuda]==2.16.1", "V100@535", "ready"),
        (f"tensorflow==2.22.1 {LIBRARIES} nvidia-cuda-nvcc-cu12", "H100@535", "ready"),
        (f"tensorflow==2.22.1 {LIBRARIES}", "H100@535", "unknown"),
        ("cupy-cuda12x[ctk]", "H100@535", "ready"),
        ("cupy-cuda12x==13.6.0", "H100@535", "unknown"),
        ("numba-cuda[cu13]", "H100@595", "ready"),
        ("numba-cuda", "H100@595", "unknown"),
        ("onnxruntime-gpu[cuda,cudnn]", "H100@595", "unknown"),
        ("torch onnxruntime", "H100@595", "ready cpu"),
        ("onnxruntime-gpu onnxruntime", "H100@595", "cpu unknown"),
        # Past the tables, and builds that are not the published ones.
        ("torch==2.99.0", "H100@595", "unknown"),
        ("torch>=2.99", "H100@595", "unknown"),
        ("torch==2.99.0 nvidia-cuda-runtime==13.4.1", "H100@575", "fails"),
        ("torch==2.99.0+cu140", "H100@595", "fails"),
        ("torch==2.16.0+cu126", "H100@595", "unknown"),
        ("torch==2.9.0.dev20250801+cu128", "H100@595", "unknown"),
        ("torch==2.8.0+rocm6.4", "H100@595", "unknown"),
        ("torch==2.8.0 torch==2.16.0", "H100@575", "unknown"),
        ("torch@file:///src/torch", "H100@575", "unknown"),
        (f"--index_url {INDEX}/nightly/cu128 torch", "H100@595", "unknown"),
        (f"--extra-index_url {INDEX}/cu126 torch", "H100@595", "unknown"),
        (f"--extra-index_url {INDEX}/cu126 torch", "H100@575", "fails"),
        ("jax[cuda13]==9.0", "H100@595", "unknown"),
        ("torch", "sm_130@595", "unknown"),
        ("torch==2.8.0", "sm_103@595", "unknown"),
        ("torch", "", "unknown"),
        # Only a name or NVIDIA's wheels show these.
        ("cudf-cu13", "H100@575", "fails"),
        ("cudf-cu12", "H100@575", "unknown"),
        ("xgboost nvidia-nccl-cu13==2.32.7", "H100@575", "fails"),
        ("nvidia-cublas==13.1.1.3", "V100@575", "fails"),
        ("nvidia-cudnn-cu12==9.29.0.40", "V100@575", "fails"),
        (CUDNN_9_1, "V100@575", "ready"),
        ("torch==2.8.0 nvidia-cublas==13.1.1.3", "H100@575", "ready"),
        # Conda's own builds.
        (f"{CONDA} cuda-cudart=12.9.79=h5888daf_0", "V100@535", "ready"),
        ("cuda-cudart=13.0.96=h5888daf_0", "H100@575", "fails"),
        (f"{CONDA} pytorch=2.8.0=cpu_mkl_py312_h1_100", "H100@575", "cpu"),
        (f"{CONDA} pytorch=2.8.0=cuda129_mkl_py312_h1_300", "H100@575", "unknown"),
        (f"{CONDA} cupy=13.6.0=py312h1_2 libcublas=12.9.1.4=h9ab20c4_0", "H100@470", "fails"),
        ("jax=0.7.2=pyhd8ed1ab_0 jaxlib=0.7.2=cuda130py312h1_200", "H100@575", "fails"),
        ("pytorch=2.5.1=py3.12_cuda12.4_cudnn9.1.0_0", "H100@575", "ready"),
        ("pytorch=2.5.1=py3.12_cuda12.4_cudnn9.1.0_0", "5090@575", "fails"),
        ("https://example.org/linux-64/pytorch-2.9.1-cuda130_py312_300.conda", "H100@575", "fails"),
    ],
)
def test_verdicts(check, words, node, verdicts):
    said, report = check(lines(words), node)
    assert " ".join(said.values()) == verdicts, report
    if set(said.values()) == {"ready"}:
        assert (report["problems"], report["status"]) == ([], 0)


@pytest.mark.parametrize(
    ("words", "node", "code", "pins"),
    [
        ("torch", "V100,5090@575", "wrong-gpu", "torch==2.10.0"),
        (
            "torch==2.16.0 torchvision==0.29.2",
            "H100@575",
            "old-driver",
            "torch==2.14.1+cu126 torchvision==0.29.1+cu126",
        ),
        ("torch>=2.4,<2.8", "5090@575", "wrong-gpu", "torch==2.7.1+cu128"),
        ("torch==2.8.0", "sm_61@575", "wrong-gpu", "torch==2.8.0+cu126"),
        ("torch==2.8.0+cpu", "H100@575", "cpu-build", "torch==2.8.0"),
        (f"--index_url {INDEX}/cpu torch<2.9", "V100@575", "cpu-build", "torch==2.8.0+cu129"),
        (
            "torch==2.5.1 torchvision==0.29.2",
            "H100@595",
            "mismatch",
            "torch==2.5.1 torchvision==0.20.1",
        ),
        (
            "torch==2.5.1 nvidia-nvjitlink-cu12==12.1.105",
            "H100@595",
            "wrong-library",
            "torch==2.5.1",
        ),
        (f"torch==2.8.0 {CUDNN_9_1}", "H100@595", "wrong-library", "torch==2.8.0"),
        ("vllm", "H100@575", "old-driver", "torch==2.10.0 vllm>=0.17,<0.20"),
        ("jax[cuda13]<0.9", "H100@575", "old-driver", "jax[cuda12]<0.9"),
        ("jax", "H100@595", "cpu-build", "jax[cuda13]"),
        ("jax==0.10.2", "H100@595", "cpu-build", "jax[cuda13]==0.10.2"),
        (
            "jax[cuda13]==0.10.2",
            "V100@575",
            "wrong-gpu",
            "jax[cuda12]==0.10.2 nvidia-cudnn-cu12<9.11",
        ),
        (
            "jax[cuda12]==0.10.2",
            "V100@575",
            "wrong-library",
            "jax[cuda12]==0.10.2 nvidia-cudnn-cu12<9.11",
        ),
        (
            "jax==0.10.2 jaxlib==0.10.2 jax-cuda12-plugin[with-cuda]==0.9.2",
            "H100@595",
            "mismatch",
            "jax[cuda12]==0.10.2",
        ),
        (
            "jax[cuda12]==0.10.2 torch==2.5.1",
            "H100@595",
            "wrong-library",
            "jax[cuda12]>=0.4.31,<0.6",
        ),
        ("tensorflow==2.22.1", "H100@595", "no-library", "tensorflow[and-cuda]==2.22.1"),
        ("tensorflow-cpu==2.22.1", "H100@595", "cpu-build", "tensorflow[and-cuda]==2.22.1"),
        ("torch tensorflow[and-cuda]", "H100@595", "overwritten", "torch==2.14.1+cu126"),
        ("cupy-cuda13x[ctk]==14.3.0", "H100@575", "old-driver", "cupy-cuda12x[ctk]==14.3.0"),
    ],
)
def test_the_pins_of_a_fix_make_the_list_ready(check, words, node, code, pins):
    _, report = check(lines(words), node)
    [problem] = report["problems"]
    assert problem["code"] == f"package-{code}"
    assert problem["actions"][-1]["packages"] == pins.split(), problem
    assert ("whl/cu" in problem["fix"]) == ("+cu" in pins)
    assert set(pins.split()) <= set(shlex.split(problem["fix"]))
    changed = ("nvidia", "-", "http", *(pin[:3] for pin in pins.split()))
    kept = [word for word in words.split() if not word.startswith(changed)]
    said, after = check("\n".join(kept + pins.split()), node)
    assert (set(said.values()), after["problems"]) == ({"ready"}, [])


@pytest.mark.parametrize(
    ("words", "pin"),
    [
        ("torch==2.5.1 onnxruntime-gpu==1.32.0", "onnxruntime-gpu[cuda,cudnn]==1.26.0"),
        ("torch==2.5.1 ctranslate2==4.4.0", "ctranslate2==4."),
    ],
)
def test_a_fix_keeps_the_cudnn_of_another_framework(check, words, pin):
    [problem] = check(lines(words))[1]["problems"]
    assert (problem["severity"], pin in problem["fix"]) == ("warning", True), problem


def test_a_package_that_asks_for_nvidias_wheels_is_named(check):
    text = (
        "nvidia-nccl-cu13==2.32.7\n    # via\n    #   -r in.txt\n    #   xgboost\nxgboost==3.5.0\n"
    )
    said, report = check(text, "H100@575")
    assert said == {"xgboost": "unknown"}
    assert report["problems"][0]["code"] == "package-old-driver"


@pytest.mark.parametrize(("asker", "status"), [("torch", 0), ("my-project", 1)])
def test_a_helper_has_no_say_unless_the_project_asks_for_it(check, asker, status):
    said, report = check(f"torch==2.5.1\ntriton==3.1.0\n    # via {asker}\n", "sm_61@535")
    assert (said["torch"], said["triton"] != "ready", report["status"]) == ("ready", True, status)


def test_a_freeze_must_have_each_library_that_its_framework_requires(check):
    """This release requires no cuRAND."""
    wheels = "cuda-runtime==13.2.86 cuda-nvrtc==13.2.86 cublas==13.4.3.11 cudnn-cu13==9.28.1.4"
    wheels += " cufft==12.2.0.57 cusparse==12.7.10.12"
    text = "torch==2.16.0\n" + "".join(f"nvidia-{pin}\n" for pin in wheels.split())
    assert check(text + "nvidia-nccl-cu13==2.32.3\n")[0] == {"torch": "ready"}
    said, report = check(text)
    assert (said, "NCCL" in report["problems"][0]["message"]) == ({"torch": "unknown"}, True)


def test_a_list_with_no_cuda_does_not_pass_the_gate(check):
    said, report = check("numpy\ntorch; sys_platform == 'darwin'\n")
    assert (said, report["status"]) == ({}, 1)


def fleet(machine, text, *nodes, status):
    options = [word for node in nodes for word in ("--node", node)]
    return json.loads(
        machine.cupath("check", "-r", "-", "--json", *options, input=text, status=status).stdout
    )


def test_a_fleet_gets_one_pin(machine):
    nodes = ["V100@535", "5090@575", "H100@595"]
    report = fleet(machine, "torch==2.16.0\n", *nodes, status=1)
    assert [node["verdicts"]["torch"] for node in report["nodes"]] == ["fails", "fails", "ready"]
    [fix] = {finding["fix"] for finding in report["findings"]} - {None}
    assert fix.endswith("torch==2.10.0")
    fleet(machine, "torch==2.10.0\n", *nodes, status=0)
    options = [f"--node={node}" for node in nodes]
    text = machine.cupath("check", "-r", "-", *options, input="torch\ntorchvision", status=1).stdout
    assert (text.count("Fix:"), "by published builds" in text) == (1, True)
    assert text.endswith("Not ready: torch and torchvision fail on V100@535 and 5090@575.\n")


def test_no_fix_gives_way_to_a_build_that_another_node_rules_out(machine):
    nodes = ["H100@595", "5090@575"]
    report = fleet(machine, "torch==2.5.1\njax[cuda12]==0.10.2\n", *nodes, status=1)
    pins = {pin for each in report["findings"] for pin in each["actions"][-1]["packages"]}
    assert pins == {"torch==2.10.0", "jax[cuda12]==0.10.2"}
    fleet(machine, "\n".join(pins), *nodes, status=0)


def test_a_fleet_that_no_build_suits_is_told_which_nodes_to_set_apart(machine):
    report = fleet(machine, "torch\n", "sm_61@535", "5090@595", "B200@595", status=1)
    assert {finding["fix"] for finding in report["findings"]} == {None}
    assert "Set sm_61@535 apart" in report["findings"][0]["message"]
