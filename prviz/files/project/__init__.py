"""The .prviz project: versioned JSON. A file that a release wrote must open, whole, in every later one.

save: Project -> to_stored -> version_3.File -> JSON
open: JSON of any version -> migrations -> version_3.File -> from_stored -> Project
"""

from prviz.files.project.columns import with_layout
from prviz.files.project.disk import SUFFIX, is_project, open_project, save_project
from prviz.files.project.project import Project
from prviz.files.project.test_samples import read_test_samples

__all__ = [
    "SUFFIX",
    "Project",
    "is_project",
    "open_project",
    "read_test_samples",
    "save_project",
    "with_layout",
]
