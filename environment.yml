# From this folder:  conda env create -f environment.yml && conda activate svdd-course && svdd-course
name: svdd-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - chardet>=7.4
  - contourpy>=1.3
  - cvxopt>=1.3
  - ipywidgets>=8.1.5
  - joblib>=1.4
  - jupyterlab>=4.6
  - markupsafe>=2.1
  - matplotlib-base>=3.10
  - numpy>=2.0
  - pandas>=2.2
  - pillow>=11
  - scikit-learn>=1.7
  - scipy>=1.14
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  - pip:
      - matplotlib-fontja>=1.1
      - python-calamine>=0.9.1
      - -e .
