# conda env create -f environment.yml && conda activate rhograph
# The versions stand once, in pyproject.toml, so pip installs the packages.
name: rhograph
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.14
  - pip
  - pip:
      - --editable .[pinned,cluster]
