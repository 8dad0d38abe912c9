# The same pins as start.py, with PostgreSQL and pgvector for lesson 23.
name: langgraph-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - postgresql
  - pgvector
  - pip:
      - -r requirements.txt
      - -e .
variables:
  PYTHONUTF8: "1"
