"""The order and length of doctor's text, the marks on fixes, `explain CODE`, and notebooks."""

import re
import subprocess
from html.parser import HTMLParser

import pytest

from frameworks.standins import extension, new_torch, old_torch
from support import BUILD, COMMAND, SITE, fake, patient

RTX_5090 = ["--gpu", "RTX 5090", "--driver", "595"]
H100 = ["--gpu", "H100", "--driver", "595"]


@pytest.fixture
def torch(machine):
    vision = extension("torchvision", "0.20.1", "2.5.1", "12.4", ["torch==2.5.1"])
    machine.add({SITE: [old_torch(), vision]})
    machine.env["COLUMNS"] = "100"
    return machine


def test_the_fix_follows_the_verdicts_and_one_line_of_cause(torch):
    lines = torch.cupath(*RTX_5090, status=1).stdout.splitlines()
    assert lines[0] == "GPU     RTX 5090 (sm_120), driver 595 (CUDA 13.2)"
    assert [line.split() for line in lines[3:5]] == [
        "torch 2.5.1 CUDA 12.4 fails".split(),
        "torchvision 0.20.1 CUDA 12 fails because of torch".split(),
    ]
    cause = "torch 2.5.1 has kernels for sm_50 to sm_90, and none for sm_120."
    assert lines[6] == f"error [package-wrong-gpu]: {cause}"
    assert re.fullmatch(r"  Fix:  .* install torch==\S+ torchvision==\S+", lines[7])
    assert lines[8].startswith("  Note: The fix replaces torch and torchvision.")
    assert sum(line.startswith(("error", "warning")) for line in lines) == 1


def test_a_broken_case_with_an_alternative_fits_20_narrow_lines(machine):
    machine.add({SITE: [new_torch(), extension("torchvision", "0.29.2", "2.16.0", "13.2")]})
    machine.env["COLUMNS"] = "80"
    options = ["--gpu", "H100", "--driver", "575"]
    lines = machine.cupath(*options, status=1).stdout.splitlines()
    assert sum(-(-len(line) // 80) or 1 for line in lines) <= 20
    labels = re.findall(r"(?m)^  (\w+):", "\n".join(lines))
    assert labels[:3] == ["Fix", "Note", "Or"]
    found = patient.finding(machine, "package-old-driver", "error", options=options)
    assert found.alternatives[-1] == "Update the driver to 580 or later, and change nothing else."


@pytest.mark.parametrize("options", [RTX_5090, H100])
def test_the_inventory_comes_only_with_verbose_and_after_the_fixes(torch, options):
    plain = torch.cupath(*options, status=None).stdout
    verbose = torch.cupath(*options, "--verbose", status=None).stdout
    for heading in ["Installations", "Will use"]:
        assert heading not in plain
        assert verbose.index(heading) > max(verbose.index("torchvision"), verbose.rfind("Fix:"))
    assert torch.json(*options, status=None) == torch.json(*options, "--verbose", status=None)


def test_a_long_remark_is_printed_once(torch):
    text = torch.cupath().stdout
    assert "none seen, no driver" in text
    assert text.count("its libraries are found") == 1
    assert re.search(r"torchvision .* unknown +as above", text)


def test_a_crowd_of_ready_packages_is_counted_beside_a_problem(machine):
    crowd = [extension(f"kernels{n}", "1", "2.5.1", "12.4", ["torch"]) for n in range(9)]
    machine.add({SITE: [old_torch(), crowd]})
    assert "kernels8" in machine.cupath(*H100).stdout
    machine.add({SITE: extension("old", "1", "2.5.1", "12.4", ["torch"], gpus=[75])})
    text = machine.cupath(*H100, status=1).stdout
    assert re.search(r"(?m)^old .* fails", text)
    assert re.search(r"[78] more are ready", text)
    assert "kernels8" in machine.cupath(*H100, "--verbose", status=1).stdout


def test_no_nvcc_is_suggested_for_a_build_that_must_go(torch):
    torch.add({"/cuda": fake.toolkit("13.0")})
    torch.env["CUDA_HOME"] = "/cuda"
    assert "nvcc-framework" in [found.code for found in patient.findings(torch, *H100)]
    assert "nvcc-framework" not in [found.code for found in patient.findings(torch, *RTX_5090)]


def test_json_keeps_the_keys_and_the_whole_message(torch):
    answer = torch.json(*RTX_5090, status=1)
    assert answer.keys() >= {
        *"version processor glibc variables driver gpus python cuda evidence packages".split(),
        *"can_compile compile_reason compile_fix installations components findings".split(),
    }
    assert "none for sm_120" in answer["packages"][0]["reason"]
    found = answer["findings"][0]
    assert list(found)[:6] == ["code", "severity", "message", "paths", "fix", "actions"]
    for part in ["cannot use the GPU", "none for sm_120", "replaces torch", "affects torchvision"]:
        assert part in found["message"]


def test_actions_mark_only_the_steps_that_replace_a_framework(torch):
    found = patient.finding(torch, "package-wrong-gpu", "error", options=RTX_5090)
    marks = {action["type"]: action["replaces"] for action in found.actions}
    assert marks.pop("install") == ["torch", "torchvision"]
    assert not any(marks.values())
    [info] = torch.file(SITE).glob("nvidia_nccl*")
    torch.add({SITE: {"nvidia/nccl": None, info.name: None}})
    found = patient.finding(torch, "package-no-library", "error", options=H100)
    assert "nvidia-nccl-cu12" in found.fix
    assert not any(action["replaces"] for action in found.actions)
    assert "replaces" not in found.message


def test_explain_prints_the_manuals_text_for_every_code():
    dump = subprocess.check_output([BUILD / "bin/dump_tables", "codes"], text=True)
    rows = [line.split("\t") for line in dump.splitlines()[1:]]
    assert {row[0] for row in rows} == {"doctor", "check", "verify"}
    for _, code, cause, remedy, example in rows:
        assert example.endswith(".")
        text = subprocess.check_output([COMMAND, "explain", code], text=True)
        assert text.split() == f"{code}: {cause} Example: {example} Fix: {remedy}".split()


@pytest.mark.parametrize("word", ["no-driver", "[no-driver]:", "NO_DRIVER"])
def test_explain_takes_a_code_as_people_copy_it(machine, word):
    answer = machine.json("explain", word)
    assert list(answer) == ["code", "cause", "example", "remedy"]
    assert answer["code"] == "no-driver"


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("package-wrong-gup", "did you mean 'package-wrong-gpu'"),
        ("wrong-gpu", "did you mean 'package-wrong-gpu'"),
        ("compute-sanitiser", "did you mean 'compute-sanitizer'"),
        ("nvidia-cudnn-cu12", "no lib is named"),
    ],
)
def test_explain_suggests_a_code_only_for_a_word_near_one(machine, word, message):
    assert message in machine.cupath("explain", word, status=2).stderr


def test_explain_still_takes_a_components_name_alone(torch):
    assert "libnvrtc.so.12" in torch.cupath("explain", "nvrtc").stdout


class Page(HTMLParser):
    """The tags of some HTML, and the text of each row's cells."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.rows = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th", "p") and self.rows:
            self.rows[-1].append("")

    def handle_data(self, data):
        self.rows[-1][-1] += data


def test_a_notebook_shows_doctor_as_a_table(torch):
    page = Page(torch.python("result = cupath.doctor(gpu='RTX 5090', driver=595)._repr_html_()"))
    assert ["GPU", "RTX 5090 (sm_120)"] in page.rows
    assert ["torchvision", "0.20.1", "12", "fails", "because of torch"] in page.rows
    assert any(row[0] == "Fix:" and " install torch==" in row[1] for row in page.rows)


def test_a_notebook_shows_a_column_for_each_node(torch):
    code = "result = cupath.check('torch', node=['H100@580', 'B200@580'])._repr_html_()"
    assert Page(torch.python(code)).rows[:2] == [
        ["", "H100@580", "B200@580"],
        ["torch", "ready", "fails"],
    ]


@pytest.mark.parametrize("call", ["check(NAME)", "doctor(env={'CUDA_HOME': NAME})"])
def test_a_notebook_shows_users_text_as_text(machine, call):
    name = "/<img src=x>&amp;$a$"
    machine.add({name: "not a program"})
    html = machine.python(f"NAME = {name!r}; result = cupath.{call}._repr_html_()")
    page = Page(html)
    assert "img" not in page.tags
    assert "$a$" not in html
    assert any(name in cell for row in page.rows for cell in row)


def test_options_given_to_a_call_are_for_that_call_alone(torch):
    torch.add({"/list.txt": "torch==2.5.1\n"})
    code = """
        result = [
            [
                cupath.doctor(**options).packages[0].verdict,
                cupath.check("torch", **options).summaries[0].verdict,
                cupath.check_requirements("/list.txt", **options).summaries[0].verdict,
            ]
            for options in [{"gpu": "B200", "driver": 595}, {"gpu": "H100", "driver": "595"}]
        ]
        result.append(cupath.doctor().gpus)
    """
    assert torch.python(code) == [["fails"] * 3, ["ready"] * 3, []]


@pytest.mark.parametrize("call", ["doctor(gpus='H100')", "check('torch', gpu='H100', drivr=595)"])
def test_a_misspelt_option_is_named(machine, call):
    code = f"try: cupath.{call}\nexcept TypeError as error: result = str(error)"
    assert re.search("'gpus'|'drivr'", machine.python(code))


def test_only_a_notebook_loads_the_html_code(machine):
    code = """
        import sys
        diagnosis = cupath.doctor()
        str(diagnosis)
        result = ["cupath._html" in sys.modules or "html" in sys.modules]
        diagnosis._repr_html_()
        result.append("cupath._html" in sys.modules)
    """
    assert machine.python(code) == [False, True]
