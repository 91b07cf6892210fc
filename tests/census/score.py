"""What cupath says of a case, and the goals."""

import json
from dataclasses import dataclass


@dataclass
class Answer:
    case: object
    verdict: str  # Or "no line".
    reason: str
    problems: list  # The errors and warnings.

    @property
    def names_the_cause(self):
        texts = [self.reason, *(f"{found['message']} {found['fix']}" for found in self.problems)]
        said = " ".join(texts).lower()
        return not self.passes and any(word.lower() in said for word in self.case.cause)

    @property
    def passes(self):
        return self.verdict in ("ready", "no line")

    @property
    def raises_alarm(self):
        return bool(self.problems) or self.verdict in ("fails", "cpu")

    @property
    def is_open(self):
        return self.verdict in ("unknown", "no line")

    def __str__(self):
        lines = [self.case.name, f"  truth   {self.case.truth}"]
        lines += [f"  cause   {' | '.join(self.case.cause)}"] if self.case.cause else []
        lines += [f"  cupath  {self.verdict}: {self.reason}"]
        lines += [f"  {found['severity']:7} {found['message']}" for found in self.problems]
        return "\n".join(lines)


def ask(site, case):
    question = ["check", case.check] if case.check else ["doctor"]
    result = site.cupath(*question, "--json", status=None)
    if not result.stdout:
        return Answer(case, "no line", f"exit status {result.returncode}: {result.stderr}", [])
    said = json.loads(result.stdout)
    if case.check:
        lines = said["summaries"]
    else:
        lines = [line for name in case.lines for line in said["packages"] if line["name"] == name]
    problems = [found for found in said["findings"] if found["severity"] != "note"]
    if not lines:
        return Answer(case, "no line", "", problems)
    return Answer(case, lines[0]["verdict"], lines[0]["reason"] or "", problems)


# Each goal: its name, whether it is about healthy cases, what a miss is, and the share allowed.
_GOALS = [
    ("Broken, and ready or without a line", False, lambda answer: answer.passes, 0),
    ("Broken, and the cause not named", False, lambda answer: not answer.names_the_cause, 0.10),
    ("Healthy, with an error or a warning", True, lambda answer: answer.raises_alarm, 0),
    ("Healthy, and unknown or without a line", True, lambda answer: answer.is_open, 0.15),
]


def report(answers, everything):
    """Prints each miss once and then the score. Returns whether all goals are met."""
    shown, score, met = set(), [], []
    for title, healthy, is_miss, allowed in _GOALS:
        among = [answer for answer in answers if answer.case.healthy == healthy]
        misses = list(filter(is_miss, among))
        met += [len(misses) <= allowed * len(among)]
        score += [f"{title:40}{len(misses):4} of {len(among):3}  goal: at most {allowed:.0%}"]
        _show(title, [answer for answer in misses if answer.case.name not in shown])
        shown |= {answer.case.name for answer in misses}
    rest = [answer for answer in answers if answer.case.name not in shown]
    other = [a for a in rest if not a.case.healthy and a.verdict != a.case.verdict]
    _show("The cause named, under another verdict (no goal)", other)
    _show("Right", [answer for answer in rest if everything and answer not in other])
    print(f"{len({answer.case.package for answer in answers})} packages", *score, sep="\n")
    return all(met)


def _show(title, answers):
    if answers:
        print(f"== {title}", *sorted(map(str, answers)), "", sep="\n")
