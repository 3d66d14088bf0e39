debian openmpi-bin mpich libpmix-dev
