"""The support vector machine of two classes: its kernels, its two solvers, and its regions."""
