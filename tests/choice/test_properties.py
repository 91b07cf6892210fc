"""What must hold on any machine. `--hypothesis-profile long` tries many more."""

import itertools
import json
from dataclasses import dataclass

from hypothesis import assume, event, given, settings
from hypothesis import strategies as st

from support import SITE, SYSTEM_LIB, Machine, fake, gpu, kernel_module, products
from support.binaries import OTHER_PROCESSOR, library
from support.config import TARGET

PRODUCTS = ("cudart", "nvrtc", "nvjitlink", "nvvm", "cusparse")
# Each question, and the product that answers it.
QUESTIONS = {
    ("lib", "cudart"): "cudart",
    ("header", "cudart"): "cudart",
    ("lib", "nvrtc"): "nvrtc",
    ("lib", "nvJitLink"): "nvjitlink",
    ("lib", "nvvm"): "nvvm",
    ("bitcode", "device"): "nvvm",
    ("lib", "cusparse"): "cusparse",
}
PLACES = {
    SITE: {},
    "/conda": {"CONDA_PREFIX": "/conda"},
    "/listed": {"LD_LIBRARY_PATH": "/listed/lib64"},
    "/cuda": {"CUDA_HOME": "/cuda"},
    "/cached": {},
    "/opt/cuda": {},
}


@dataclass(frozen=True)
class Copy:
    """One product in one place. A copy that is not whole has only its library."""

    place: str
    product: str
    release: str
    is_whole: bool

    @property
    def major(self):
        return int(self.release[:2])

    def rank(self):
        return list(PLACES).index(self.place)

    def has(self, question):
        return QUESTIONS[question] == self.product and (self.is_whole or question[0] == "lib")

    def tree(self):
        layout = {SITE: fake.wheels, "/conda": fake.conda}.get(self.place, fake.toolkit)
        layers = layout(self.release, self.product)
        if layout is fake.toolkit:
            # Nothing else tells the release of a toolkit that has only NVVM.
            layers.append({"version.json": json.dumps({"cuda": {"version": f"{self.release}.0"}})})
        parts = () if self.is_whole else (".h", ".bc")
        return [{p: file for p, file in layer.items() if not p.endswith(parts)} for layer in layers]


@dataclass
class Layout:
    copies: list
    driver: str | None
    gpu: str | None

    def install(self, machine):
        machine.env |= {name: value for place in PLACES.values() for name, value in place.items()}
        machine.add(*({copy.place: copy.tree()} for copy in self.copies))
        if self.driver:
            machine.add({"/run/opengl-driver/lib": fake.driver(self.driver)})
            machine.add(kernel_module(self.driver))
        if self.gpu:
            machine.add(gpu(self.gpu))
        if any(copy.place == "/cached" for copy in self.copies):
            machine.ldconfig("/cached/lib64")


@st.composite
def layouts(draw, places=tuple(PLACES), releases=("12.1", "12.9", "13.0")):
    """Wheels mix releases freely, and every other place holds one."""
    names = st.tuples(*(st.sampled_from([(), (name,)]) for name in PRODUCTS)).map(
        lambda picks: sum(picks, ())
    )
    minors = st.sampled_from(["12.1", "12.9"])
    copies = []
    for place in draw(st.lists(st.sampled_from(places), unique=True, min_size=2)):
        if place == SITE:
            chosen = [(name, draw(minors)) for name in draw(names)]
            chosen += [(name, "13.0") for name in draw(st.just(()) | names)]
        else:
            release = draw(st.sampled_from(releases))
            chosen = [(name, release) for name in draw(names)]
        whole = st.sampled_from([True, True, True, False])
        copies += [Copy(place, name, release, draw(whole)) for name, release in chosen]
    driver = draw(st.sampled_from([None, "575.57.08", "595.45.04"]))
    return Layout(copies, driver, draw(st.sampled_from([None, "volta", "hopper"])))


def answers(machine, *orders):
    """For each order of questions, asked of one new context: the path for each, or None."""
    code = f"""
        def ask(context, question):
            try:
                return context.find(*question).path
            except cupath.NotFoundError:
                return None

        result = []
        for order in {orders}:
            context = cupath.Context()
            result.append([ask(context, question) for question in order])
    """
    found = machine.python(code)
    return [dict(zip(*pair, strict=True)) for pair in zip(orders, found, strict=True)]


@given(layouts(), st.lists(st.permutations(list(QUESTIONS)), min_size=3, max_size=3))
def test_the_order_of_questions_never_changes_the_answers(layout, orders):
    with Machine() as machine:
        layout.install(machine)
        together = answers(machine, *orders)
        alone = answers(machine, *([question] for question in QUESTIONS))
    expected = {question: path for answer in alone for question, path in answer.items()}
    assert together == [expected] * len(orders)


FAULTS = {
    "empty": lambda soname: b"",
    "text": lambda soname: b"not a library",
    "cut short": lambda soname: library(soname)[:6000],
    "other processor": lambda soname: library(soname, processor=OTHER_PROCESSOR),
    "newer glibc": lambda soname: library(soname, glibc="2.99"),
    "stub": lambda soname: library(soname, stub=True),
    "unmet dependency": lambda soname: library(soname, needs=["libnowhere.so.1"]),
}
SONAMES = [
    f"lib{name}.so.{major}" for name in ("cudart", "nvrtc", "nvJitLink") for major in (12, 13)
]
SONAMES += ["libnvvm.so.4", "libcusparse.so.12", "libcublas.so.11", "libcuda.so.1"]


@st.composite
def rejected_files(draw):
    soname = draw(st.sampled_from(SONAMES))
    stem = soname.partition(".")[0].removeprefix("lib").lower()
    wheel_root = products.describe(stem if stem in PRODUCTS else "cublas", "12.9").wheel_root
    directories = [f"{SITE}/{wheel_root}/lib", f"{SITE}/nvidia/cu13/lib", "/conda/lib", SYSTEM_LIB]
    directories += [f"{root}/{TARGET}/lib" for root in ("/listed", "/cuda", "/cached", "/opt/cuda")]
    directories += ["/usr/local/cuda-13.9/lib64", "/usr/lib/wsl/lib"]
    return f"{draw(st.sampled_from(directories))}/{soname}", draw(st.sampled_from(list(FAULTS)))


@given(layouts(), st.lists(rejected_files(), min_size=1, max_size=6))
def test_a_rejected_file_anywhere_never_changes_an_answer(layout, additions):
    questions = [*QUESTIONS, ("lib", "cuda")]
    with Machine() as machine:
        layout.install(machine)
        before = answers(machine, questions)
        for path, fault in additions:
            # Even a broken driver shows that the GPU was given to this machine.
            reveals_gpu = "libcuda.so" in path and layout.gpu and not layout.driver
            if not machine.file(path).exists() and not reveals_gpu:
                machine.add({path: FAULTS[fault](path.rpartition("/")[2])})
        assert answers(machine, questions) == before


def broken_rules(chosen):
    """The rules broken by a choice of one copy for each question, all of one major."""
    linker, headers = ("lib", "nvJitLink"), ("header", "cudart")
    no_newer_than = [(("lib", name), linker) for name in ("nvrtc", "nvvm", "cusparse")]
    for older, newer in [*no_newer_than, (headers, ("lib", "nvrtc"))]:
        if older in chosen and newer in chosen and chosen[older].release > chosen[newer].release:
            yield f"{older} is newer than {newer}"
    for part, lead in [(headers, ("lib", "cudart")), (("bitcode", "device"), ("lib", "nvvm"))]:
        if part in chosen and chosen[lead].has(part) and chosen[part] != chosen[lead]:
            yield f"{part} is not from the installation of {lead}"


def copy_at(layout, question, path):
    is_13 = "/cu13/" in (path or "")
    for copy in layout.copies:
        is_there = path and path.startswith(f"{copy.place}/") and copy.has(question)
        if is_there and (copy.place != SITE or is_13 == (copy.major == 13)):
            return copy
    return None


# These places serve every kind, so that each copy in them is a candidate. Most rules bite only
# between two releases of one major.
@settings(max_examples=2 * settings().max_examples)
@given(layouts((SITE, "/conda", "/cuda", "/opt/cuda"), ("12.9", "12.1", "12.9", "12.1", "13.0")))
def test_if_some_set_satisfies_every_rule_the_chosen_set_does(layout):
    with Machine() as machine:
        layout.install(machine)
        major = machine.python("result = cupath.explain('lib', 'nvrtc').cuda")
        [paths] = answers(machine, list(QUESTIONS))

    usable = [copy for copy in layout.copies if copy.major == major]
    linkers = [copy.release for copy in usable if copy.product == "nvjitlink"]
    usable = [c for c in usable if c.product != "cusparse" or c.release <= max(linkers, default="")]
    options = {question: [copy for copy in usable if copy.has(question)] for question in QUESTIONS}
    options = {question: copies for question, copies in options.items() if copies}
    sets = (dict(zip(options, pick, strict=True)) for pick in itertools.product(*options.values()))
    assume(options and not all(any(broken_rules(candidate)) for candidate in sets))
    first = {question: min(options[question], key=Copy.rank) for question in options}
    event(f"the search order alone breaks a rule: {any(broken_rules(first))}")

    chosen = {question: copy_at(layout, question, paths[question]) for question in options}
    assert all(copy and copy.major == major for copy in chosen.values()), paths
    assert list(broken_rules(chosen)) == [], paths
