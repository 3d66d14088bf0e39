debian openmpi-bin mpich libpmix-dev python3-torch
