debian python3-numpy python3-pip python3-setuptools python3-wheel util-linux
export PYTHON=/usr/bin/python3

linters=$PWD/build/python-linters
conda_forge "$linters/conda" bin/mypy ruff=0.16.9 mypy=2.3.0
# Only these two: that folder has an interpreter of its own.
mkdir -p "$linters/path"
ln -sf ../conda/bin/ruff ../conda/bin/mypy "$linters/path"
export PATH=$linters/path:$PATH
