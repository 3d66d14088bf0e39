#!/bin/sh
# Stands in for ssh. The host 10.77.0.N is the network namespace $NAMESPACES-N, with a name of its own.
while [ "${1#-}" != "$1" ]; do shift; done
host=$1
shift
exec ip netns exec "$NAMESPACES-${host##*.}" unshare --uts sh -c "hostname host${host##*.}; $*"
