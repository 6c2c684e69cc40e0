# The course on conda-forge. tests/test_environment.py keeps this file, its copy in binder/ and
# pyproject.toml equal. Add the course itself with `pip install --no-deps --editable .`
name: evaluating-predictors
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - anywidget>=0.9.18
  - beautifulsoup4>=4.12
  - chardet>=7
  - charset-normalizer>=3.3
  - ipykernel>=7.4
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.10
  - nbclient>=0.10
  - nbconvert-core>=7.16
  - nbformat>=5.10
  - numpy>=2.1
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=11
  - pygments>=2.17
  - scipy>=1.14
  - voila>=0.5.8,<0.6
  - nbval>=0.11
  - pytest>=8
  - scikit-learn>=1.6
  - pip:
      - clevercsv>=0.8
      - sphinx-mathjax-offline==0.0.2
