"""What the skirmish rules declare: settings, the fields of records, and orders."""
