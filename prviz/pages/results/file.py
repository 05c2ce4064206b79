"""The results table as a file."""

from pathlib import Path

from prviz.files.atomic import write_atomically
from prviz.files.tables import rows_as_csv
from prviz.pages.results.report import results_numbers, results_report
from prviz.pages.results.rows import Results
from prviz.reports.rendering import as_latex_box


def save_results(results: Results, path: Path, suffix: str) -> None:
    """As LaTeX if `suffix` is .tex, and otherwise as CSV."""
    if suffix == ".tex":
        write_atomically(path, as_latex_box(results_report(results)).encode())
    else:
        write_atomically(path, rows_as_csv(results_numbers(results)))
