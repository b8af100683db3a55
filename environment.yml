# From this folder: `conda env create -f environment.yml`. Binder builds from this file too.
name: svdd-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - anywidget>=0.9
  - chardet>=7.4.3
  - contourpy>=1.3
  - cvxopt>=1.3.2
  - ipython>=8.18
  - ipywidgets>=8.1.5
  - joblib>=1.4
  - jupyterlab>=4.6
  - markupsafe>=2.1.3
  - matplotlib-base>=3.11.1
  - numpy>=2.0
  - pandas>=2.2.2
  - pillow>=11
  - scikit-learn>=1.7
  - scipy>=1.14
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - traitlets>=5.14
  - pip
  - pip:
      - matplotlib-fontja>=1.1
      - python-calamine>=0.12
      - -e .
