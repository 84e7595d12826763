"""Pages, tables, charts and marked text. It runs no model, and this file imports nothing."""
