"""What the operational rules offer a designer."""
