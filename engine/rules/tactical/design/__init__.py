"""What the tactical rules offer a designer."""
