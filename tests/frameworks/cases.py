"""Environments that people really have, and what is true of each.

A step is the arguments of `uv pip`. The GPU is an H100 and the driver 595, unless a case says.
"""

from dataclasses import dataclass, field

from support.host import RTX_5090

TORCH = "install torch==2.16.0"
OLD_TORCH = "install torch==2.5.1"
TENSORFLOW = "install tensorflow[and-cuda]==2.22.1"
ONNX = "install onnxruntime-gpu[cuda,cudnn]==1.32.0"
BARE_ONNX = "install onnxruntime-gpu==1.32.0"


@dataclass
class Case:
    steps: list
    # The first package is the one in question. Any that is not named must be ready.
    verdicts: dict
    says: tuple = ()  # Its finding's message has each of these,
    fix: tuple = ()  # and its fix each of these.
    gpu: object = "hopper"
    driver: str = "595"
    # What the machine has besides, by an index's name for it, and where.
    extra: str = ""
    extra_at: str = "/extra"
    env: dict = field(default_factory=dict)
    # Only a GPU would show the fault, so the probe succeeds.
    needs_gpu: bool = False
    # The fix leaves this environment as it is, and makes that one.
    moves_to: str = ""
    # The fix replaces these packages too, and the versions that doctor lists do not show it.
    also_replaces: tuple = ()


CASES = {
    "torch-on-an-old-driver": Case(
        [TORCH],
        {"torch": "fails"},
        ("CUDA 13", "580"),
        ("whl/cu126",),
        driver="575",
        needs_gpu=True,
    ),
    "torch-on-a-v100": Case(
        [TORCH], {"torch": "fails"}, ("sm_70",), ("whl/cu126",), "volta", "575", needs_gpu=True
    ),
    "torch-on-an-old-driver-with-a-toolkit": Case(
        [TORCH],
        {"torch": "fails"},
        ("CUDA 13",),
        ("whl/cu126",),
        driver="575",
        extra="toolkit 12.9",
        env={"CUDA_HOME": "/extra"},
        needs_gpu=True,
    ),
    "old-torch-on-an-rtx-5090": Case(
        [OLD_TORCH],
        {"torch": "fails"},
        ("sm_120",),
        ("torch>=2.8,<2.11",),
        RTX_5090,
        needs_gpu=True,
    ),
    "torch-on-a-gtx-1080": Case(
        ["install torch==2.8.0"],
        {"torch": "fails"},
        ("sm_61",),
        ("torch==2.8.0+cu126", "whl/cu126"),
        "pascal",
        "575",
        needs_gpu=True,
    ),
    "old-torchvision": Case(
        [TORCH, "install --no-deps torchvision==0.20.1 numpy pillow"],
        {"torchvision": "fails"},
        ("torch 2.16.0", "_ZN"),
        ("torch==2.16.0",),
    ),
    "new-torchvision": Case(
        [OLD_TORCH, "install --no-deps torchvision==0.29.2 numpy pillow"],
        {"torchvision": "fails"},
        ("torch 2.5.1",),
        ("torch==2.5.1",),
    ),
    "torch-without-nccl": Case(
        [TORCH, "uninstall nvidia-nccl-cu13"],
        {"torch": "fails"},
        ("libnccl.so.2",),
        ("nvidia-nccl-cu13==2.32.3",),
    ),
    "old-torch-behind-an-older-toolkit": Case(
        [OLD_TORCH],
        {"torch": "fails"},
        ("/extra/lib/libnvJitLink.so.12", "__nvJitLink"),
        ("LD_LIBRARY_PATH",),
        extra="nvjitlink 12.1",
        env={"LD_LIBRARY_PATH": "/extra/lib"},
    ),
    "plain-jax": Case(["install jax==0.10.2"], {"jax": "cpu"}, ("plugin",), ("jax[cuda13]",)),
    "plain-jax-on-an-old-driver": Case(
        ["install jax==0.10.2"], {"jax": "cpu"}, fix=("jax[cuda12]",), driver="575"
    ),
    "jax-for-13-on-an-old-driver": Case(
        ["install jax[cuda13]==0.10.2"],
        {"jax": "fails"},
        ("580",),
        ("jax[cuda12]",),
        driver="575",
        needs_gpu=True,
        also_replaces=("jax",),
    ),
    "plain-tensorflow": Case(
        ["install tensorflow==2.22.1"], {"tensorflow": "cpu"}, fix=("tensorflow[and-cuda]",)
    ),
    "tensorflow-without-cudnn": Case(
        [TENSORFLOW, "uninstall nvidia-cudnn-cu12"], {"tensorflow": "cpu"}, ("libcudnn.so.9",)
    ),
    "tensorflow-behind-an-old-cudnn": Case(
        [TENSORFLOW],
        {"tensorflow": "fails"},
        ("9.1", "9.10", "/extra/lib"),
        ("LD_LIBRARY_PATH",),
        extra="cudnn 9.1",
        env={"LD_LIBRARY_PATH": "/extra/lib"},
    ),
    "onnxruntime-alone": Case([BARE_ONNX], {"onnxruntime-gpu": "cpu"}, (".so.13",)),
    "onnxruntime-beside-old-torch": Case(
        [OLD_TORCH, BARE_ONNX], {"onnxruntime-gpu": "cpu"}, (".so.13",), ("<1.27",)
    ),
    "onnxruntime-overwritten": Case(
        [ONNX, "install onnxruntime==1.32.0"],
        {"onnxruntime-gpu": "cpu"},
        ("onnxruntime 1.32.0 overwrote",),
        also_replaces=("onnxruntime",),
    ),
    "onnxruntime-with-its-extras": Case([ONNX], {"onnxruntime-gpu": "cpu"}, ("preload_dlls",)),
    "faster-whisper-beside-torch": Case(
        [f"{TORCH} faster-whisper==1.2.1 ctranslate2==4.9.5"],
        {"ctranslate2": "fails", "onnxruntime": "cpu"},
        ("libcublas.so.12",),
        ("nvidia-cublas-cu12",),
    ),
    "old-ctranslate2": Case(
        [f"{OLD_TORCH} ctranslate2==4.4.0 setuptools<80"],
        {"ctranslate2": "fails"},
        ("libcudnn_ops_infer.so.8", "cuDNN 9"),
        ("ctranslate2>=4.5",),
    ),
    "old-ctranslate2-beside-new-torch": Case(
        [f"{TORCH} ctranslate2==4.4.0 setuptools<80"],
        {"ctranslate2": "fails"},
        ("libcudnn_ops_infer.so.8",),
        ("ctranslate2>=4.9", "nvidia-cublas-cu12"),
    ),
    "torch-then-tensorflow": Case(
        [TORCH, TENSORFLOW],
        {"torch": "fails"},
        ("overwrote", "tensorflow", "environment"),
        moves_to="/venv-torch",
    ),
    "tensorflow-then-torch": Case(
        [TENSORFLOW, TORCH],
        {"tensorflow": "fails"},
        ("overwrote", "torch", "environment"),
        moves_to="/venv-tensorflow",
    ),
    "jax-then-old-torch": Case(
        ["install jax[cuda12]==0.10.2", OLD_TORCH], {"jax": "fails"}, ("9.1.0", "torch")
    ),
    "cupy-on-a-runtime-image": Case(
        ["install cupy-cuda12x==13.6.0"],
        {"cupy-cuda12x": "fails"},
        ("headers",),
        ("nvidia-cuda-runtime-cu12==12.9",),
        extra="runtime image",
        extra_at="/usr/local/cuda",
        env={"LD_LIBRARY_PATH": "/usr/local/cuda/lib"},
    ),
}

HEALTHY = {
    "torch": [f"{TORCH} torchvision==0.29.2"],
    "old-torch": [f"{OLD_TORCH} torchvision==0.20.1"],
    "torch-after-an-upgrade": [OLD_TORCH, TORCH],
    "tensorflow": [TENSORFLOW],
    "jax": ["install jax[cuda13]==0.10.2"],
    "torch-and-jax-for-13": [f"{TORCH} jax[cuda13]==0.10.2"],
    "torch-and-jax-for-12": ["install torch==2.8.0 jax[cuda12]==0.10.2"],
    "vllm": ["install vllm==0.36.0"],
}
