"""The stored evidence on the shipped severity scores."""

import json

from icu_models.reports.ldss_evidence import ldss_sections
from icu_models.severity.model import SHIPPED_EVIDENCE
from icu_models.ui.blocks import section_tabs, show_tabs


def render_ldss_evidence() -> None:
    sections = ldss_sections(json.loads(SHIPPED_EVIDENCE.read_bytes()))
    show_tabs(section_tabs(sections, "ldss-evidence"), "ldss-evidence-tabs")
