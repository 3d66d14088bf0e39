#!/usr/bin/env bash
# Gives the guest two soft-RoCE ports, rxe0 and rxe1, each in a subnet that the other cannot reach.
set -euo pipefail
ip link set lo up
port=0
for address in 192.0.2.1 198.51.100.1; do
  ip link add "roce$port" mtu 9000 type dummy
  ip address add "$address/24" dev "roce$port"
  ip link set "roce$port" up
  rdma link add "rxe$port" type rxe netdev "roce$port"
  port=$((port + 1))
done
