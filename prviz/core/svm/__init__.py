"""The support vector machine of two classes: its kernels and its two solvers. Start with `machine.py`."""
