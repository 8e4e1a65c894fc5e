"""The stored evidence on the shipped severity scores."""

import json

from icu_models.display.page_blocks import section_tabs, show_tabs
from icu_models.sepsis.evidence.report import ldss_sections
from icu_models.sepsis.model.severity import SHIPPED_EVIDENCE


def render_ldss_evidence() -> None:
    sections = ldss_sections(json.loads(SHIPPED_EVIDENCE.read_bytes()))
    show_tabs(section_tabs(sections, "ldss-evidence"), "ldss-evidence-tabs")
