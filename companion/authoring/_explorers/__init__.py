"""The engine that turns a figure and its controls into a live view."""
