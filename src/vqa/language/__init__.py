"""Lay out prompts, keep the prefix cache, generate and score."""
