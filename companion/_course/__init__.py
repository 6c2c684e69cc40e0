"""What the `companion` command does with the notebooks: open, present, export, refresh."""
