"""The gate's report as lines for a terminal."""

from mlcore.learning.report import Report
from moderation.queries.learning import named_findings, slug_names


def report_lines(report: Report) -> list[str]:
    return [
        f"{name} ({finding.slug}): {finding.result.label}. {finding.why}"
        for name, finding in named_findings(report, slug_names())
    ]
