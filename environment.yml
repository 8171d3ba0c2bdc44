# What Binder builds. Locally: conda env create -f environment.yml
name: vibkit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - anywidget>=0.9.18,<1
  - charset-normalizer>=3.4
  - filelock>=3.29
  - ipykernel>=6.29.5,<8
  - ipywidgets>=8.1.5,<9
  - jinja2>=3.1.5
  - joblib>=1.4.2
  - jupyterlab>=4.4,<5
  - lazy-loader>=0.4
  - mistune>=3
  - numpy>=2.0
  - pandas>=2.2.3
  - papermill>=2.6
  - plotly>=7.0,<8
  - pooch>=1.8.2
  - pywavelets>=1.7
  - requests>=2.32
  - scikit-learn>=1.6.1
  - scipy>=1.15.3
  - tqdm>=4.66.3
  # The "formats" extra
  - h5py>=3.11
  - pymatreader>=1.0
  - python-calamine>=0.6.1
  - pip
  - pip:
      - nptdms>=1.10
      - -e .
