"""Keeps obscene words out of the model text that is shown or printed."""
