"""The `tactical` rules: platoons and single guns, at 250 metres a hex and five minutes a turn."""
