"""`Document.columns` is a Layout, which the document's package lies too low to name."""

from prviz.document.document import Document
from prviz.files.tables import Layout


def layout_of(document: Document) -> Layout | None:
    assert document.columns is None or isinstance(document.columns, Layout)
    return document.columns


def with_layout(document: Document, layout: Layout | None) -> Document:
    return document.but(columns=layout)
