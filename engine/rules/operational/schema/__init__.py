"""What the operational rules declare: settings, the fields of records, and orders."""
