"""CUDA memory, straight on the driver, which is loaded only when some is used."""
