"""The support vector machine of two classes: its kernels, and the solving of its dual problem."""
