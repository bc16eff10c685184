"""What the theater rules offer a designer."""
