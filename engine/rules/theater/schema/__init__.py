"""What the theater rules declare: settings, the fields of records, and orders."""
