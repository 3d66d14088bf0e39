debian python3-numpy python3-pip python3-setuptools python3-wheel util-linux libatomic1
export PYTHON=/usr/bin/python3

# For TLS, versioned DLPack and the narrow floats.
conda_forge "$PWD/build/python-newest" bin/python python=3.13 'numpy>=2.3' ml_dtypes
export PYTHON_NEWEST=$PWD/build/python-newest/bin/python

linters=$PWD/build/python-linters
conda_forge "$linters/conda" bin/mypy ruff=0.16.9 mypy=2.3.0
# Only these two: that folder has an interpreter of its own.
mkdir -p "$linters/path"
ln -sf ../conda/bin/ruff ../conda/bin/mypy "$linters/path"
export PATH=$linters/path:$PATH
