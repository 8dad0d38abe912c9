"""Keep the translations true to the English: python -m tools.translate --help"""
