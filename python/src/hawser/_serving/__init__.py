"""Requests and replies that carry tensors. The counterpart of hawser/calls."""
