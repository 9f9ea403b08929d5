"""The report: one HTML file that works offline. Python streams data into it, and the scripts in assets/ draw it."""

from worksample.publishing.report.evaluation import write_evaluation_report
from worksample.publishing.report.run import write_run_report

__all__ = ["write_evaluation_report", "write_run_report"]
