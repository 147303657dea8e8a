# What ./check needs for the Python package. It takes this from conda-forge if micromamba is installed.
channels:
  - conda-forge
dependencies:
  - python
  - numpy
  - scipy
  - pandas
  - pandas-stubs
  - matplotlib-base
  - ipykernel
  - nbclient
  - pytest
  - ruff
  - mypy
  - pip
  - setuptools
