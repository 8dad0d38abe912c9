"""Answers that learners might give, one module a lesson.

`WRONG` maps each exercise to edits of its solution: (text to replace, its replacement, words that
the check's message must contain). `RIGHT` maps each to whole right answers in other styles.
"""
