"""The Gradio page and its HTTP API."""
