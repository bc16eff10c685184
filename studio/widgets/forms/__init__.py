"""Forms made from a description of fields, so that declared data needs no editor code."""
