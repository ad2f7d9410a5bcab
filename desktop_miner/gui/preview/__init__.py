"""The preview pane that stands beside a list of documents."""
