debian python3-numpy python3-pip python3-setuptools python3-wheel util-linux
export PYTHON=/usr/bin/python3

linters=$PWD/build/python-linters
if [ ! -x "$linters/bin/mypy" ]; then
  if command -v micromamba >/dev/null; then
    micromamba create -qy -p "$linters" -c conda-forge ruff=0.16.9 mypy=2.3.0
  else
    debian python3-venv
    "$PYTHON" -m venv "$linters"
    "$linters/bin/pip" install -q ruff==0.16.9 mypy==2.3.0
  fi
fi
# Only these two: the folder has an interpreter of its own.
mkdir -p "$linters/path"
ln -sf ../bin/ruff ../bin/mypy "$linters/path"
export PATH=$linters/path:$PATH
