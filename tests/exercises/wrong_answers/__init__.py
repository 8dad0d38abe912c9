"""Plausible wrong answers, one module a lesson.

`WRONG` maps each exercise to edits of its solution: (text to replace, its replacement, words that
the check's message must contain).
"""
