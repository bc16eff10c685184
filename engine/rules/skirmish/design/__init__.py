"""What the skirmish rules offer a designer."""
