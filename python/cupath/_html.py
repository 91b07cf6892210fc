"""A diagnosis or a forecast as HTML, for notebooks.

Styles are inline, since a notebook's viewers drop style sheets. Text keeps the theme's colour, and
the tints are translucent, so light and dark themes both read well."""

import html

from cupath._records import Finding, Gate, _printable

_RED, _AMBER, _GREEN, _GREY = "229,57,53", "245,166,35", "46,160,67", "128,128,128"
_TINTS = {
    "ready": _GREEN,
    "cpu": _AMBER,
    "unknown": _AMBER,
    "fails": _RED,
    "error": _RED,
    "warning": _AMBER,
    "note": _GREY,
}
_CELL = "text-align:left;vertical-align:top;padding:3px 12px 3px 6px"
_LABEL = f"{_CELL};white-space:nowrap;width:1%"
_PLAIN_ROW = "background:none"
_RULED_ROW = f"{_PLAIN_ROW};border-top:1px solid rgba({_GREY},.4)"
_COMMAND = (
    f"display:block;white-space:pre-wrap;color:inherit;background:rgba({_GREY},.15);"
    "padding:2px 6px;user-select:all"
)


def _text(text: str) -> str:
    """MathJax would take what lies between two dollar signs of one element for a formula."""
    return html.escape(_printable(text)).replace("$", "<span>$</span>")


def _badge(word: str) -> str:
    style = f"background:rgba({_TINTS[word]},.3);border-radius:3px;padding:1px 6px"
    return f'<b style="{style}">{word}</b>'


def _table(rows: list[str]) -> str:
    style = "margin:0 0 10px;border-collapse:collapse;table-layout:auto;font-size:inherit"
    return f'<table style="{style}">{"".join(rows)}</table>' if rows else ""


def _labelled(label: str, content: str, style: str = _PLAIN_ROW) -> str:
    return (
        f'<tr style="{style}"><th style="{_LABEL}">{label}</th>'
        f'<td style="{_CELL};overflow-wrap:anywhere">{content}</td></tr>'
    )


def _verdicts(heads: list[str], rows: list[list[str]], is_fleet: bool) -> str:
    def cell(column: int, text: str) -> str:
        is_verdict = column > 0 if is_fleet else heads[column] == "Verdict"
        return f'<td style="{_CELL}">{_badge(text) if is_verdict else _text(text)}</td>'

    head = "".join(f'<th style="{_CELL}">{_text(head)}</th>' for head in heads)
    body = "".join(f"<tr>{''.join(map(cell, range(len(row)), row))}</tr>" for row in rows)
    return _table([f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"] if rows else [])


def _finding(finding: Finding) -> list[str]:
    code = f'<span style="opacity:.7">[{finding.code}]{_text(finding._scope())}</span>'
    rows = [_labelled(_badge(finding.severity), f"{_text(finding.cause)} {code}", _RULED_ROW)]
    for label, text in finding._sequel():
        content = "\n".join(map(_text, text.split("\n")))
        is_command = label == "Fix:"
        rows += [
            _labelled(
                label, f'<code style="{_COMMAND}">{content}</code>' if is_command else content
            )
        ]
    return rows


def page(result: Gate, facts: list[list[str]], verdicts: list[list[str]]) -> str:
    """`facts` are pairs of a label and a text. The first row of `verdicts` has the headings."""
    fleet = result._fleet()
    heads, *rows = fleet or verdicts
    ending = result.shortfall or ("" if result.findings else "No problems found.")
    parts = [
        _table([_labelled(label, _text(text)) for label, text in facts]),
        _verdicts(heads, rows, bool(fleet)),
        _table([row for finding in result.findings for row in _finding(finding)]),
        f"<p><b>{_text(ending)}</b></p>" if ending else "",
    ]
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
