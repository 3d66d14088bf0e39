#!/usr/bin/env bash
# Gives the guest two soft-RoCE ports, rxe0 and rxe1, each in a subnet that the other cannot reach.
# It replaces those that are there, since one that has sent while its link was down never connects again.
set -euo pipefail
[ "${SOFT_ROCE_GUEST:-}" = 1 ] || { echo "This is only for the guest." >&2 && exit 2; }
ip link set lo up
port=0
for address in 192.0.2.1 198.51.100.1; do
  if [ -e "/sys/class/net/roce$port" ]; then
    rdma link delete "rxe$port"
    ip link delete "roce$port"
  fi
  ip link add "roce$port" mtu 9000 type dummy
  ip address add "$address/24" dev "roce$port"
  ip link set "roce$port" up
  rdma link add "rxe$port" type rxe netdev "roce$port"
  port=$((port + 1))
done
