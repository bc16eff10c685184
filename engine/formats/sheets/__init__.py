"""Orders of battle as CSV, TSV and XLSX sheets, in and out."""
