"""What the tactical rules declare: settings, the fields of records, and orders."""
