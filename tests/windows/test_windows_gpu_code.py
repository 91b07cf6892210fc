"""check reads the GPU code and the static runtime of real DLLs."""

import json

from support import real


def test_a_dll_that_is_not_nvidias_by_name(pc):
    wheel = real.wheel("nvidia-nvjpeg-cu12==12.4.0.76", "--python-platform", "windows")
    [source] = wheel.rglob("nvjpeg64_12.dll")
    content = source.read_bytes().replace(b"nvjpeg64_12.dll", b"mycodec_123.dll")
    pc.add("work/codec.dll", content.replace(b"NVJPEG.DLL", b"MYJPEG.DLL"))

    def check(*options):
        return json.loads(pc.cupath("check", "codec.dll", "--json", *options).stdout)

    [root] = check("--gpu", "H100", "--driver", "576.02")["files"]
    assert (root["static_runtime"], root["gpus"]) == (12, [{"gpu": "sm_90", "fit": "native"}])
    assert "sm_75" in root["gpu_code"]
    assert "check-cannot-run" in [
        found["code"] for found in check("--driver", "472.12")["findings"]
    ]
