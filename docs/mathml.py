"""An MkDocs hook that turns the pages' LaTeX into MathML, so that the site needs no script from elsewhere."""

import html
import logging
import re

from latex2mathml.converter import convert

FORMULA = re.compile(r'<(span|div) class="arithmatex">\s*\\[(\[](.*?)\\[)\]]\s*</\1>', re.DOTALL)

log = logging.getLogger("mkdocs.hooks.mathml")


def on_page_content(content, page, **_):
    def rendered(match):
        tag, tex = match[1], html.unescape(match[2])
        mathml = convert(tex, display="block" if tag == "div" else "inline")
        # An unknown command is passed through as text. The warning fails a strict build.
        if unknown := re.search(r">(\\[A-Za-z]+)<", mathml):
            log.warning("%s: MathML has no form for %s", page.file.src_uri, unknown[1])
        return f'<{tag} class="arithmatex">{mathml}</{tag}>'

    return FORMULA.sub(rendered, content)
