"""How a context comes by its peers: dialling, listening and the handshake."""
