"""The manual's links work, and its pages agree."""

import re
from pathlib import Path

import pytest
from build_folder import SOURCE
from consumer import code_blocks

pytestmark = pytest.mark.project

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").rglob("*.md"))]


def prose(page: Path) -> str:
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)$", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> list[tuple[Path, str]]:
    found = re.findall(r"\]\(([^)#:\s]*)#?([^):\s]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def test_links_lead_somewhere():
    broken = [
        f"{page}: {target}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken, "\n".join(broken)


def test_the_readme_links_to_every_page():
    readme, *others = PAGES
    assert not set(others) - {target for target, _ in links(readme)}


def test_the_report_on_the_example_is_the_readmes():
    """Another test holds the README's to what crosscheck prints."""
    (report,) = (b.text for b in code_blocks("kit/crosscheck.md") if b.text.startswith("different"))
    assert report in PAGES[0].read_text(encoding="utf-8")
