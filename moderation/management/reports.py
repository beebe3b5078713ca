"""The gate's report as lines for a terminal."""

from mlcore.learning.report import Report
from moderation.queries.learning import slug_names


def report_lines(report: Report) -> list[str]:
    names = slug_names()
    return [
        f"{names[finding.slug]} ({finding.slug}): {finding.result.label}. {finding.why}"
        for finding in report.findings
    ]
