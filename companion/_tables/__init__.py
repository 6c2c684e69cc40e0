"""From a file's bytes to a table: `text` or `workbook`, then `layout`, then `columns`."""
